// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_POINTWISE_FUNCTOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_POINTWISE_FUNCTOR_INL_H
#undef FOOTHILL_KERNELS_CPU_POINTWISE_FUNCTOR_INL_H
#else
#define FOOTHILL_KERNELS_CPU_POINTWISE_FUNCTOR_INL_H
#endif

#include "kernels/cpu/loop-inl.h"
#include "kernels/cpu/pointwise/families.h"

// A functor is the arithmetic of an elementwise node, and has its name. F16 and BF16 arrive as F32 and are rounded
// once, on the way out. `kTypes` lists the dtypes to compile it for, and `kernel` says how its operands lie in memory.
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

template <size_t, class Format>
using Each = Format;

// kInputs inputs and a result, all of one dtype. Unless `kSigned`, signed integers arrive as unsigned.
template <size_t kInputs, bool kSigned = false>
struct Arithmetic {
  template <class Functor, DType kType>
  static constexpr Kernel kernel() {
    using Format = FormatOf<kType, !kSigned>;
    return []<size_t... kInput>(std::index_sequence<kInput...>) {
      return kKernelOf<Functor, Format, Each<kInput, Format>...>;
    }
    (std::make_index_sequence<kInputs>());
  }
};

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
  return {kernelIfListed<Functor, static_cast<DType>(kType)>()...};
}

template <class Functor>
constexpr KernelsByType kernelsOf() {
  return kernelsOf<Functor>(std::make_integer_sequence<int, kDTypeLimit>());
}

#define FOOTHILL_KERNELS_OF(Node) \
  NodeKernels { #Node, kernelsOf < functors::Node>() }

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
