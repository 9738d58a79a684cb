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
FOOTHILL_SLEEF_UNARY(Expm1, expm1, 10);
FOOTHILL_SLEEF_UNARY(Log, log, 10);
FOOTHILL_SLEEF_UNARY(Log2, log2, 10);
FOOTHILL_SLEEF_UNARY(Log10, log10, 10);
FOOTHILL_SLEEF_UNARY(Sin, sin, 10);
FOOTHILL_SLEEF_UNARY(Cos, cos, 10);
FOOTHILL_SLEEF_UNARY(Tan, tan, 10);
FOOTHILL_SLEEF_UNARY(Asin, asin, 10);
FOOTHILL_SLEEF_UNARY(Acos, acos, 10);
FOOTHILL_SLEEF_UNARY(Atan, atan, 10);
FOOTHILL_SLEEF_UNARY(Erf, erf, 10);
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
