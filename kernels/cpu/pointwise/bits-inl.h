// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_POINTWISE_BITS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_POINTWISE_BITS_INL_H
#undef FOOTHILL_KERNELS_CPU_POINTWISE_BITS_INL_H
#else
#define FOOTHILL_KERNELS_CPU_POINTWISE_BITS_INL_H
#endif

#include "kernels/cpu/pointwise/functor-inl.h"

// Signs, roundings and bits.
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace functors {

struct Abs : Arithmetic<1, true> {
  static constexpr DTypeSet kTypes = kReals;
  template <class V>
  static HWY_INLINE V apply(V x) {
    if constexpr (std::is_unsigned_v<LaneOf<V>>) {
      return x;
    } else if constexpr (std::is_integral_v<LaneOf<V>>) {
      // Negated as unsigned, since the least value wraps.
      return chosen(hn::Lt(x, splatLike(x, 0)), bitsAs<LaneOf<V>>(negated(bitsAs<hwy::MakeUnsigned<LaneOf<V>>>(x))), x);
    } else {
      return hn::Abs(x);
    }
  }
};

// Highway's portable roundings lose the sign of a zero, and some results near the last whole number.
#undef FOOTHILL_ROUNDING
#if HWY_TARGET == HWY_SCALAR
#define FOOTHILL_ROUNDING(Node, function) splatLike(x, std::function(hn::GetLane(x)))
#else
#define FOOTHILL_ROUNDING(Node, function) hn::Node(x)
#endif
#define FOOTHILL_ROUNDING_FUNCTOR(Node, function) \
  struct Node : Arithmetic<1> {                   \
    static constexpr DTypeSet kTypes = kFloats;   \
    template <class V>                            \
    static HWY_INLINE V apply(V x) {              \
      return FOOTHILL_ROUNDING(Node, function);   \
    }                                             \
  }
FOOTHILL_ROUNDING_FUNCTOR(Floor, floor);
FOOTHILL_ROUNDING_FUNCTOR(Ceil, ceil);
FOOTHILL_ROUNDING_FUNCTOR(Trunc, trunc);
FOOTHILL_ROUNDING_FUNCTOR(Round, nearbyint);

struct BitAnd : Arithmetic<2> {
  static constexpr DTypeSet kTypes = kReals - kFloats;
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    return hn::And(a, b);
  }
};

struct BitOr : Arithmetic<2> {
  static constexpr DTypeSet kTypes = kReals - kFloats;
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    return hn::Or(a, b);
  }
};

struct BitXor : Arithmetic<2> {
  static constexpr DTypeSet kTypes = kReals - kFloats;
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    return hn::Xor(a, b);
  }
};

// Few targets shift lanes of less than 32 bits each by its own count.
template <bool kLeft>
struct Shift {
  static constexpr DTypeSet kTypes = kIntegers;
  template <class Functor, DType kType>
  static constexpr Kernel kernel() {
    using Stored = typename FormatOf<kType, kLeft>::Stored;
    using Lane = std::conditional_t<std::is_signed_v<Stored>, int32_t, uint32_t>;
    using Format = std::conditional_t<sizeof(Stored) < 4, Resized<Stored, Lane>, Plain<Stored>>;
    return kKernelOf<Functor, Format, Format, Format>;
  }
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    using Bits = hwy::MakeUnsigned<LaneOf<V>>;
    const auto given = bitsAs<Bits>(b);
    const auto count = hn::Min(given, splatLike(given, 8 * sizeof(Bits) - 1));
    if constexpr (std::is_signed_v<LaneOf<V>>) {
      return hn::Shr(a, bitsAs<LaneOf<V>>(count));
    } else {
      return hn::IfThenElseZero(hn::Eq(count, given), kLeft ? hn::Shl(a, count) : hn::Shr(a, count));
    }
  }
};
using ShiftLeft = Shift<true>;
using ShiftRight = Shift<false>;

struct PackInt4 : Arithmetic<2> {
  static constexpr DTypeSet kTypes{DType::kI8};
  template <class V>
  static HWY_INLINE V apply(V low, V high) {
    return hn::Or(hn::And(low, splatLike(low, 15)), hn::ShiftLeft<4>(high));
  }
};

}  // namespace functors
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
