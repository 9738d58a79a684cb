// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_POINTWISE_FUNCTIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_POINTWISE_FUNCTIONS_INL_H
#undef FOOTHILL_KERNELS_CPU_POINTWISE_FUNCTIONS_INL_H
#else
#define FOOTHILL_KERNELS_CPU_POINTWISE_FUNCTIONS_INL_H
#endif

#include <limits>
#include <numbers>

#include "kernels/cpu/exp-inl.h"
#include "kernels/cpu/pointwise/sleef-inl.h"

// Transcendental functions: inline where models spend time in them, and else from SLEEF.
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace functors {

FOOTHILL_SLEEF_UNARY(SleefExp, exp, 10);
FOOTHILL_SLEEF_UNARY(SleefTanh, tanh, 10);
FOOTHILL_SLEEF_UNARY(SleefLog1p, log1p, 10);
FOOTHILL_SLEEF_UNARY(SleefLgamma, lgamma, 10);
FOOTHILL_SLEEF_UNARY(SleefExpm1, expm1, 10);
FOOTHILL_SLEEF_UNARY(Exp2, exp2, 10);
FOOTHILL_SLEEF_UNARY(Log, log, 10);
FOOTHILL_SLEEF_UNARY(Log2, log2, 10);
FOOTHILL_SLEEF_UNARY(Log10, log10, 10);
FOOTHILL_SLEEF_UNARY(Sin, sin, 10);
FOOTHILL_SLEEF_UNARY(Cos, cos, 10);
FOOTHILL_SLEEF_UNARY(Tan, tan, 10);
FOOTHILL_SLEEF_UNARY(Asin, asin, 10);
FOOTHILL_SLEEF_UNARY(Acos, acos, 10);
FOOTHILL_SLEEF_UNARY(Atan, atan, 10);
FOOTHILL_SLEEF_UNARY(SleefErf, erf, 10);
FOOTHILL_SLEEF_UNARY(Erfc, erfc, 15);
FOOTHILL_SLEEF_BINARY(Pow, pow, 10);
FOOTHILL_SLEEF_BINARY(Atan2, atan2, 10);

// SLEEF's overflows before its argument does.
struct Log1p : SleefLog1p {
  template <class V>
  static HWY_INLINE V apply(V x) {
    const auto huge = hn::Gt(x, splatLike(x, 1e37F));
    const V result = SleefLog1p::apply(x);
    return hn::AllFalse(hn::DFromV<V>(), huge) ? result : chosen(huge, Log::apply(x), result);
  }
};

// SLEEF's overflows before its result does. That far out, lgamma(x) = 2 lgamma(x / 2) + x ln 2 to the last digit.
struct Lgamma : SleefLgamma {
  template <class V>
  static HWY_INLINE V apply(V x) {
    const auto huge = hn::Gt(x, splatLike(x, std::numeric_limits<LaneOf<V>>::max() / 1024));
    const V result = SleefLgamma::apply(chosen(huge, hn::Mul(x, splatLike(x, 0.5F)), x));
    return chosen(huge, hn::MulAdd(x, splatLike(x, std::numbers::ln2_v<LaneOf<V>>), hn::Add(result, result)), result);
  }
};

struct Exp : Arithmetic<1> {
  static constexpr DTypeSet kTypes = kFloats;
  template <class V>
  static HWY_INLINE V apply(V x) {
    if constexpr (std::is_same_v<LaneOf<V>, double>) {
      return SleefExp::apply(x);
    } else {
      return exponential(x);
    }
  }
};

struct Tanh : Arithmetic<1> {
  static constexpr DTypeSet kTypes = kFloats;
  template <class V>
  static HWY_INLINE V apply(V x) {
    if constexpr (std::is_same_v<LaneOf<V>, double>) {
      return SleefTanh::apply(x);
    } else {
      const ExpArgument<V> argument = reducedForExp(atMost(hn::Abs(hn::Add(x, x)), 20));
      const V scale = powerOfTwo(argument.shifted);
      const V expm1 = hn::MulAdd(expm1OfReduced(argument.rest), scale, hn::Sub(scale, splatLike(x, 1)));
      return hn::CopySignToAbs(hn::Div(expm1, hn::Add(expm1, splatLike(x, 2))), x);
    }
  }
};

// The next two stay within 1 ulp only with fused multiply-adds.
template <class V>
inline constexpr bool kIsFusedSingle = HWY_NATIVE_FMA&& std::is_same_v<LaneOf<V>, float>;

struct Expm1 : SleefExpm1 {
  template <class V>
  static HWY_INLINE V apply(V given) {
    if constexpr (!kIsFusedSingle<V>) {
      return SleefExpm1::apply(given);
    } else {
      // Half the result is (s - 1/2) + s (high + low + ...), where s = 2^(n - 1) does not overflow.
      const V x = atMost(atLeast(given, -20), 89), half = splatLike(x, 0.5F);
      const V shifted = hn::MulAdd(x, splatLike(x, kLog2OfE), splatLike(x, kExponentShifter - 1));
      const V n = hn::Sub(shifted, splatLike(x, kExponentShifter - 1)), s = powerOfTwo(shifted);
      const V high = hn::MulAdd(n, splatLike(x, -kLn2High), x), low = hn::Mul(n, splatLike(x, -kLn2Low));
      const V rest = hn::Add(high, low), whole = hn::Sub(s, half), sum = hn::MulAdd(s, high, whole);
      const V lostFromWhole =
          chosen(hn::Gt(s, splatLike(x, 1)), hn::Sub(hn::Sub(s, whole), half), hn::Sub(s, hn::Add(whole, half)));
      const V lost = hn::Add(hn::MulAdd(s, high, hn::Sub(whole, sum)), lostFromWhole);
      const V curve =
          polynomial(rest, 0.000197612913F, 0.00139323284F, 0.00833354611F, 0.0416664928F, 0.166666657F, 0.5F);
      const V halved = hn::Add(sum, hn::MulAdd(s, hn::MulAdd(hn::Mul(rest, rest), curve, low), lost));
      return chosen(hn::Lt(hn::Abs(x), splatLike(x, 0x1p-25F)), x, hn::Add(halved, halved));
    }
  }
};

struct Erf : SleefErf {
  template <class V>
  static HWY_INLINE V apply(V x) {
    if constexpr (!kIsFusedSingle<V>) {
      return SleefErf::apply(x);
    } else {
      // Minimax fits to erf(x) / x - 1 near 0, and to log(erfc(x)) / x + 1 further out.
      const V size = atMost(hn::Abs(x), 4);
      const V near = polynomial(hn::Mul(size, size), 8.00027192e-05F, -0.000805038377F, 0.00519243814F, -0.026855737F,
                                0.112836257F, -0.376126289F, 0.128379166F);
      const V far = polynomial(size, -1.21493467e-05F, 0.000331975054F, -0.00367967272F, 0.0238406006F, -0.106327854F,
                               -0.635096431F, -0.128661975F);
      const ExpArgument<V> tail = reducedForExp(hn::MulSub(size, far, size));
      const V scale = powerOfTwo(tail.shifted);
      return hn::CopySignToAbs(chosen(hn::Ge(size, splatLike(x, 0.9375F)),
                                      hn::NegMulAdd(scale, expm1OfReduced(tail.rest), hn::Sub(splatLike(x, 1), scale)),
                                      hn::MulAdd(size, near, size)),
                               x);
    }
  }
};

// Minimax fits to the result over x, in the logarithm of 1 - x^2 and in its root.
struct Erfinv : Arithmetic<1> {
  static constexpr DTypeSet kTypes{DType::kF32};
  template <class V>
  static HWY_INLINE V apply(V x) {
    const V one = splatLike(x, 1), w = hn::Neg(Log::apply(hn::Mul(hn::Sub(one, x), hn::Add(one, x))));
    const V middle =
        polynomial(hn::Sub(w, splatLike(x, 2.5F)), -8.24703772e-09F, 2.81375545e-08F, 4.6007392e-07F, -3.52303914e-06F,
                   -4.94393134e-06F, 0.000218574947F, -0.00125275517F, -0.0041776658F, 0.24664028F, 1.50140941F);
    const V tail = polynomial(hn::Sub(hn::Sqrt(w), splatLike(x, 3)), 0.000117518473F, -0.000309178198F,
                              -6.20813298e-05F, 0.00148474833F, -0.00359269395F, 0.00568720978F, -0.00763886655F,
                              0.00944516622F, 1.00167513F, 2.83297682F);
    return hn::Mul(x, chosen(hn::Lt(w, splatLike(x, 5)), middle, tail));
  }
};

struct Activation : Arithmetic<1> {
  static constexpr DTypeSet kTypes = kSingleOrHalf;

  template <class V>
  static HWY_INLINE V onePlusExp(V x) {
    return hn::Add(quickExponential(atMost(x, 89)), splatLike(x, 1));
  }
};

struct Sigmoid : Activation {
  template <class V>
  static HWY_INLINE V apply(V x) {
    return hn::Div(splatLike(x, 1), onePlusExp(hn::Neg(x)));
  }
};

struct Silu : Activation {
  template <class V>
  static HWY_INLINE V apply(V x) {
    return hn::Div(x, onePlusExp(hn::Neg(x)));
  }
};

struct NormalCdf : Activation {
  template <class V>
  static HWY_INLINE V apply(V x) {
    // A minimax fit to the logarithm of the tail up to 6, which goes on falling from there.
    const V tail =
        quickExp2(polynomial(hn::Abs(x), -1.2432655e-06F, 2.06727982e-05F, -0.000100239733F, -0.000334023935F,
                             0.00730187213F, -0.0526436269F, -0.459167123F, -1.15110886F, -1.0F));
    return chosen(hn::Lt(x, splatLike(x, 0)), tail, hn::Sub(splatLike(x, 1), tail));
  }
};

struct Gelu : Activation {
  template <class V>
  static HWY_INLINE V apply(V x) {
    return hn::Mul(x, NormalCdf::apply(x));
  }
};

struct GeluTanh : Activation {
  template <class V>
  static HWY_INLINE V apply(V x) {
    // -2 sqrt(2 / pi) (x + 0.044715 x^3) / ln 2
    const V exponent = hn::Mul(x, polynomial(hn::Mul(x, x), -0.102943240F, -2.30220820F));
    return hn::Div(x, hn::Add(quickExp2(atMost(exponent, 128)), splatLike(x, 1)));
  }
};

}  // namespace functors
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
