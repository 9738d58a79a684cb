// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_POINTWISE_COMPARISONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_POINTWISE_COMPARISONS_INL_H
#undef FOOTHILL_KERNELS_CPU_POINTWISE_COMPARISONS_INL_H
#else
#define FOOTHILL_KERNELS_CPU_POINTWISE_COMPARISONS_INL_H
#endif

#include "kernels/cpu/pointwise/functor-inl.h"

// Comparing and choosing.
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace functors {

// Two inputs of one dtype; `apply` returns a mask. Unless `kOrders`, signed integers arrive as unsigned.
template <bool kOrders>
struct Comparison {
  template <class Functor, DType kType>
  static constexpr Kernel kernel() {
    using Format = FormatOf<kType, !kOrders>;
    return kKernelOf<Functor, Truth<typename Format::Lane>, Format, Format>;
  }
};

struct LessEqual : Comparison<true> {
  static constexpr DTypeSet kTypes = kReals;
  template <class V>
  static HWY_INLINE auto apply(V a, V b) {
    if constexpr (std::is_integral_v<LaneOf<V>>) {
      return hn::Not(hn::Gt(a, b));
    } else {
      return hn::Le(a, b);
    }
  }
};

struct Less : Comparison<true> {
  static constexpr DTypeSet kTypes = LessEqual::kTypes;
  template <class V>
  static HWY_INLINE auto apply(V a, V b) {
    return hn::Lt(a, b);
  }
};

struct Equal : Comparison<false> {
  static constexpr DTypeSet kTypes = kNumbers;
  template <class V>
  static HWY_INLINE auto apply(V a, V b) {
    return equal(a, b);
  }
};

struct NotEqual : Comparison<false> {
  static constexpr DTypeSet kTypes = Equal::kTypes;
  template <class V>
  static HWY_INLINE auto apply(V a, V b) {
    return hn::Not(equal(a, b));
  }
};

// Moves bits, so only the size of the dtype counts.
struct Select {
  static constexpr DTypeSet kTypes = kNumbers;
  template <class Functor, DType kType>
  static constexpr Kernel kernel() {
    using Lane = hwy::UnsignedFromSize<std::min(sizeOf(kType), 8)>;
    using Format = std::conditional_t<kType == DType::kC128, Pairs<Lane>, Plain<Lane>>;
    return kKernelOf<Functor, Format, Truth<Lane>, Format, Format>;
  }
  template <class M, class V>
  static HWY_INLINE V apply(M condition, V a, V b) {
    return chosen(condition, a, b);
  }
};

template <class Functor>
struct AsNumber : Arithmetic<2> {
  static constexpr DTypeSet kTypes = kFloats;
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    return hn::IfThenElseZero(Functor::apply(a, b), splatLike(a, 1));
  }
};

// The instructions for floats differ between machines on NaN and on zeros of two signs.
template <bool kGreater>
struct Extreme : Arithmetic<2, true> {
  static constexpr DTypeSet kTypes = kReals;
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    if constexpr (std::is_integral_v<LaneOf<V>>) {
      return kGreater ? hn::Max(a, b) : hn::Min(a, b);
    } else {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
      // These give their second operand unless the first wins.
      return chosen(hn::IsNaN(b), b, kGreater ? hn::Max(b, a) : hn::Min(b, a));
#else
      return chosen(hn::Or(kGreater ? hn::Lt(a, b) : hn::Lt(b, a), hn::IsNaN(b)), b, a);
#endif
    }
  }
};
using Maximum = Extreme<true>;
using Minimum = Extreme<false>;

}  // namespace functors
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
