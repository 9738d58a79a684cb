#include "kernels/cpu/elementwise.h"

#include <array>

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/elementwise.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/functors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

// Nodes that are not elementwise have no functor, and stay incomplete types.
namespace functors {
#define FOOTHILL_DECLARE_FUNCTOR(upper, camel) struct camel;
FOOTHILL_OPS(FOOTHILL_DECLARE_FUNCTOR)
#undef FOOTHILL_DECLARE_FUNCTOR
}  // namespace functors

using KernelsByType = std::array<Kernel, kDTypeLimit>;

template <class Functor, DType kType>
constexpr Kernel kernelIfListed() {
  if constexpr (Functor::kTypes.contains(kType)) {
    return Functor::template kernel<Functor, kType>();
  } else {
    return {};
  }
}

template <class Functor, int... kType>
constexpr KernelsByType kernelsOf(std::integer_sequence<int, kType...> /*types*/) {
  if constexpr (requires { Functor::kTypes; }) {
    return {kernelIfListed<Functor, static_cast<DType>(kType)>()...};
  } else {
    return {};
  }
}

template <class Functor>
struct AsNumber : functors::Arithmetic<2> {
  static constexpr DTypeSet kTypes = kFloats;
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    return hn::IfThenElseZero(Functor::apply(a, b), splatLike(a, 1));
  }
};

template <class Functor>
constexpr KernelsByType kernelsAsNumbersOf() {
  if constexpr (requires { Functor::kCompares; }) {
    return kernelsOf<AsNumber<Functor>>(std::make_integer_sequence<int, kDTypeLimit>());
  } else {
    return {};
  }
}

Kernel findAsNumber(FoothillOp op, DType dtype) {
#define FOOTHILL_KERNELS_OF(upper, camel) kernelsAsNumbersOf<functors::camel>(),
  static constexpr KernelsByType kKernels[] = {FOOTHILL_OPS(FOOTHILL_KERNELS_OF)};
#undef FOOTHILL_KERNELS_OF
  return kKernels[op][static_cast<size_t>(dtype)];
}

Kernel findElementwise(FoothillOp op, DType dtype) {
#define FOOTHILL_KERNELS_OF(upper, camel) kernelsOf<functors::camel>(std::make_integer_sequence<int, kDTypeLimit>()),
  static constexpr KernelsByType kKernels[] = {FOOTHILL_OPS(FOOTHILL_KERNELS_OF)};
#undef FOOTHILL_KERNELS_OF
  return kKernels[op][static_cast<size_t>(dtype)];
}

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

Kernel comparisonAsNumberKernel(FoothillOp op, DType dtype) { return FOOTHILL_DISPATCH(findAsNumber)(op, dtype); }

Kernel elementwiseKernel(FoothillOp op, DType dtype) { return FOOTHILL_DISPATCH(findElementwise)(op, dtype); }

}  // namespace foothill::kernels::cpu
#endif
