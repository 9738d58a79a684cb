// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_FUNCTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_FUNCTORS_INL_H
#undef FOOTHILL_KERNELS_CPU_FUNCTORS_INL_H
#else
#define FOOTHILL_KERNELS_CPU_FUNCTORS_INL_H
#endif

#include "kernels/cpu/loop-inl.h"

// One functor for each elementwise node, named as in FOOTHILL_OPS: arithmetic only. F16 and BF16 arrive as F32 and are
// rounded once, on the way out. `kTypes` lists the dtypes to compile it for.
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

namespace functors {

template <size_t, class Format>
using Each = Format;

// kInputs inputs and a result, all of one dtype. Signed integers arrive as unsigned.
template <size_t kInputs>
struct Arithmetic {
  template <class Functor, DType kType>
  static constexpr Kernel kernel() {
    using Format = FormatOf<kType, true>;
    return []<size_t... kInput>(std::index_sequence<kInput...>) {
      return kKernelOf<Functor, Format, Each<kInput, Format>...>;
    }
    (std::make_index_sequence<kInputs>());
  }
};

// Two inputs of one dtype; `apply` returns a mask.
struct Comparison {
  template <class Functor, DType kType>
  static constexpr Kernel kernel() {
    using Format = FormatOf<kType>;
    return kKernelOf<Functor, Truth<typename Format::Lane>, Format, Format>;
  }
};

struct Mul : Arithmetic<2> {
  static constexpr DTypeSet kTypes = kCore | kWide;
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    return product(a, b);
  }
};

struct Add : Arithmetic<2> {
  static constexpr DTypeSet kTypes = kCore | kWide;
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    return sum(a, b);
  }
};

struct Addcmul : Arithmetic<4> {
  static constexpr DTypeSet kTypes = kIntegers | kFloats;
  template <class V>
  static HWY_INLINE V apply(V a, V x, V y, V value) {
    if constexpr (std::is_same_v<LaneOf<V>, float>) {
      return fused(product(x, y), value, a);
    } else {
      return sum(a, product(product(x, y), value));
    }
  }
};

struct LessEqual : Comparison {
  static constexpr DTypeSet kTypes = (kCore | kWide) - kComplex;
  template <class V>
  static HWY_INLINE auto apply(V a, V b) {
    if constexpr (std::is_integral_v<LaneOf<V>>) {
      return hn::Not(hn::Gt(a, b));
    } else {
      return hn::Le(a, b);
    }
  }
};

}  // namespace functors

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
