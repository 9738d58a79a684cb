// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_POINTWISE_ARITHMETIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_POINTWISE_ARITHMETIC_INL_H
#undef FOOTHILL_KERNELS_CPU_POINTWISE_ARITHMETIC_INL_H
#else
#define FOOTHILL_KERNELS_CPU_POINTWISE_ARITHMETIC_INL_H
#endif

#include <complex>
#include <numeric>

#include "kernels/cpu/pointwise/functor-inl.h"

// Sums, products, quotients and roots, and the parts of complex numbers.
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace functors {

struct Mul : Arithmetic<2> {
  static constexpr DTypeSet kTypes = kNumbers;
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    return product(a, b);
  }
};

struct Add : Arithmetic<2> {
  static constexpr DTypeSet kTypes = kNumbers;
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

struct Sub : Arithmetic<2> {
  static constexpr DTypeSet kTypes = kNumbers;
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    return difference(a, b);
  }
};

// Whether all lanes, which are signed, lie within 2^50 of 0, and none of b is 0. Their quotient in F64 then truncates
// to the true one.
template <class V>
HWY_INLINE bool divideAsDoubles(V a, V b, V& quotient) {
  const auto x = bitsAs<uint64_t>(a), y = bitsAs<uint64_t>(b);
  const hn::DFromV<decltype(bitsAs<uint64_t>(a))> d;
  const auto half = hn::Set(d, uint64_t{1} << 50);
  const auto excess = hn::ShiftRight<51>(hn::Or(hn::Add(x, half), hn::Add(y, half)));
  if (!hn::AllTrue(d, hn::AndNot(hn::Eq(y, hn::Zero(d)), hn::Eq(excess, hn::Zero(d))))) return false;
  // Added to this number, an integer and a whole double have the same bits.
  const auto shifter = hn::Set(TagLike<double, V>(), 0x1.8p52);
  const auto wide = [&](auto whole) HWY_ATTR {
    return hn::Sub(bitsAs<double>(hn::Add(whole, bitsAs<uint64_t>(shifter))), shifter);
  };
  const auto truncated = hn::Trunc(hn::Div(wide(x), wide(y)));
  quotient = bitsAs<LaneOf<V>>(hn::Sub(bitsAs<uint64_t>(hn::Add(truncated, shifter)), bitsAs<uint64_t>(shifter)));
  return true;
}

struct Div : Arithmetic<2> {
  static constexpr DTypeSet kTypes = kFloats | kComplex | DTypeSet{DType::kI64};
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    if constexpr (std::is_integral_v<LaneOf<V>>) {
      if (V quotient = a; divideAsDoubles(a, b, quotient)) return quotient;
      updateLanes(a, b, [](uint64_t& x, uint64_t y) {
        // Dividing by 0 would trap, and so would the least value by -1.
        x = y == 0 || y == UINT64_MAX ? x * y
                                      : static_cast<uint64_t>(static_cast<int64_t>(x) / static_cast<int64_t>(y));
      });
      return a;
    } else {
      return hn::Div(a, b);
    }
  }
  template <class V>
  static HWY_INLINE Complex<V> apply(Complex<V> a, Complex<V> b) {
    const auto steep = hn::Lt(hn::Abs(b.real), hn::Abs(b.imaginary));
    const Complex<V> x = chosen(steep, Complex<V>{a.imaginary, hn::Neg(a.real)}, a);
    const Complex<V> y = chosen(steep, Complex<V>{b.imaginary, hn::Neg(b.real)}, b);
    const V ratio = hn::IfThenZeroElse(hn::Eq(y.imaginary, splatLike(y.real, 0)), hn::Div(y.imaginary, y.real));
    const V norm = hn::Add(y.real, hn::Mul(y.imaginary, ratio));
    return {hn::Div(hn::Add(x.real, hn::Mul(x.imaginary, ratio)), norm),
            hn::Div(hn::Sub(x.imaginary, hn::Mul(x.real, ratio)), norm)};
  }
};

struct Neg : Arithmetic<1> {
  static constexpr DTypeSet kTypes = kIntegers | kFloats | kComplex;
  template <class V>
  static HWY_INLINE V apply(V x) {
    return negated(x);
  }
};

struct Sqrt : Arithmetic<1> {
  static constexpr DTypeSet kTypes = kFloats | kComplex;
  template <class V>
  static HWY_INLINE V apply(V x) {
    return hn::Sqrt(x);
  }
  template <class V>
  static HWY_INLINE Complex<V> apply(Complex<V> x) {
    updateLanes(x.real, x.imaginary, [](LaneOf<V>& real, LaneOf<V>& imaginary) {
      const auto root = std::sqrt(std::complex(real, imaginary));
      real = root.real();
      imaginary = root.imag();
    });
    return x;
  }
};

struct Axpy : Arithmetic<3> {
  static constexpr DTypeSet kTypes = kSingleOrHalf;
  template <class V>
  static HWY_INLINE V apply(V a, V x, V value) {
    return fused(x, value, a);
  }
};

struct Addcdiv : Arithmetic<4> {
  static constexpr DTypeSet kTypes = kSingleOrHalf;
  template <class V>
  static HWY_INLINE V apply(V a, V x, V y, V value) {
    return fused(hn::Div(x, y), value, a);
  }
};

struct Lerp : Arithmetic<3> {
  static constexpr DTypeSet kTypes = kSingleOrHalf;
  template <class V>
  static HWY_INLINE V apply(V a, V b, V weight) {
    const auto nearA = hn::Lt(weight, splatLike(weight, 0.5F));
    return fused(chosen(nearA, weight, hn::Sub(weight, splatLike(weight, 1))), hn::Sub(b, a), chosen(nearA, a, b));
  }
};

struct Fmod : Arithmetic<2, true> {
  static constexpr DTypeSet kTypes{DType::kF32, DType::kF64, DType::kI64, DType::kU64};
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    if constexpr (std::is_same_v<LaneOf<V>, int64_t>) {
      if (V quotient = a; divideAsDoubles(a, b, quotient)) {
        return hn::Sub(a, bitsAs<int64_t>(product(bitsAs<uint64_t>(quotient), bitsAs<uint64_t>(b))));
      }
    } else if constexpr (std::is_same_v<LaneOf<V>, uint64_t>) {
      // Long division, of the upper 50 bits and then the rest.
      const hn::DFromV<V> d;
      if (V quotient = a; hn::AllTrue(d, hn::Eq(hn::ShiftRight<36>(b), hn::Zero(d))) &&
                          divideAsDoubles(hn::ShiftRight<14>(a), b, quotient)) {
        const V rest = hn::Sub(a, hn::ShiftLeft<14>(product(quotient, b)));
        if (divideAsDoubles(rest, b, quotient)) return hn::Sub(rest, product(quotient, b));
      }
    } else if constexpr (std::is_floating_point_v<LaneOf<V>>) {
      // A small quotient is too high by at most 1, and what it leaves has few digits, so no step rounds.
      const V x = hn::Abs(a), y = hn::Abs(b), quotient = hn::Div(x, y);
      if (hn::AllTrue(hn::DFromV<V>(), hn::And(hn::Lt(quotient, splatLike(a, 0x1p22F)), hn::IsFinite(y)))) {
        const V rest = fused(hn::Neg(hn::Trunc(quotient)), y, x);
        return hn::CopySign(chosen(hn::Lt(rest, splatLike(a, 0)), hn::Add(rest, y), rest), a);
      }
    }
    updateLanes(a, b, [](LaneOf<V>& x, LaneOf<V> y) {
      if constexpr (std::is_integral_v<LaneOf<V>>) {
        x = y == 0 || (std::is_signed_v<LaneOf<V>> && y == LaneOf<V>(-1)) ? 0 : x % y;
      } else {
        x = std::fmod(x, y);
      }
    });
    return a;
  }
};

struct OnMagnitudes : Arithmetic<2> {
  static constexpr DTypeSet kTypes{DType::kI64};
  static uint64_t magnitude(uint64_t x) { return std::min(x, -x); }
};

struct IntegerPow : OnMagnitudes {
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    updateLanes(a, b, [](uint64_t& x, uint64_t y) {
      uint64_t base = x;
      x = static_cast<int64_t>(y) >= 0 || magnitude(base) == 1 ? 1 : 0;
      for (y = magnitude(y); y != 0; y >>= 1, base *= base) x *= (y & 1) != 0 ? base : 1;
    });
    return a;
  }
};

struct Gcd : OnMagnitudes {
  template <class V>
  static HWY_INLINE V apply(V a, V b) {
    updateLanes(a, b, [](uint64_t& x, uint64_t y) { x = std::gcd(magnitude(x), magnitude(y)); });
    return a;
  }
};

struct MakeComplex {
  static constexpr DTypeSet kTypes = kComplex;
  template <class Functor, DType kType>
  static constexpr Kernel kernel() {
    using Part = Plain<typename FormatOf<kType>::Lane>;
    return kKernelOf<Functor, FormatOf<kType>, Part, Part>;
  }
  template <class V>
  static HWY_INLINE Complex<V> apply(V real, V imaginary) {
    return {real, imaginary};
  }
};

template <bool kReal>
struct PartOfComplex {
  static constexpr DTypeSet kTypes = kFloats - kHalves;
  template <class Functor, DType kType>
  static constexpr Kernel kernel() {
    return kKernelOf<Functor, FormatOf<kType>, Pairs<typename FormatOf<kType>::Lane>>;
  }
  template <class V>
  static HWY_INLINE V apply(Complex<V> x) {
    return kReal ? x.real : x.imaginary;
  }
};
using RealPart = PartOfComplex<true>;
using ImaginaryPart = PartOfComplex<false>;

}  // namespace functors
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
