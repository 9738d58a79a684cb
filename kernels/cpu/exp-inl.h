// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_EXP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_EXP_INL_H
#undef FOOTHILL_KERNELS_CPU_EXP_INL_H
#else
#define FOOTHILL_KERNELS_CPU_EXP_INL_H
#endif

#include "kernels/cpu/vectors-inl.h"

// The exponential on F32 lanes, inline, for the kernels that spend their time in it. NaN gives NaN throughout.
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

// Coefficients come from the highest power down.
template <class V, class... Rest>
HWY_INLINE V polynomial(V x, float leading, Rest... rest) {
  V value = splatLike(x, leading);
  ((value = hn::MulAdd(value, x, splatLike(x, rest))), ...);
  return value;
}

// Limits that keep a NaN, as x86 does with the second operand.
template <class V>
HWY_INLINE V atLeast(V x, float limit) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
  return hn::Max(splatLike(x, limit), x);
#else
  return hn::IfThenElse(hn::Lt(x, splatLike(x, limit)), splatLike(x, limit), x);
#endif
}

template <class V>
HWY_INLINE V atMost(V x, float limit) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
  return hn::Min(splatLike(x, limit), x);
#else
  return hn::IfThenElse(hn::Gt(x, splatLike(x, limit)), splatLike(x, limit), x);
#endif
}

// Adding this rounds to a whole number n, and leaves the exponent field of 2^n in the low bits.
inline constexpr float kExponentShifter = 0x1.8p23F + 127;

// 2^n from n + kExponentShifter. It is 0 for -127 and infinite for 128.
template <class V>
HWY_INLINE V powerOfTwo(V shifted) {
  return bitsAs<float>(hn::ShiftLeft<23>(bitsAs<uint32_t>(shifted)));
}

inline constexpr float kLog2OfE = 1.44269504F;
// The first part of ln 2 is so short that its product with n is exact.
inline constexpr float kLn2High = 0x1.62e4p-1F;
inline constexpr float kLn2Low = 1.42860677e-6F;

// x = n ln 2 + rest, with |rest| <= ln 2 / 2.
template <class V>
struct ExpArgument {
  V shifted;  // n + kExponentShifter
  V rest;
};

template <class V>
HWY_INLINE ExpArgument<V> reducedForExp(V x) {
  const V shifted = hn::MulAdd(x, splatLike(x, kLog2OfE), splatLike(x, kExponentShifter));
  const V n = hn::Sub(shifted, splatLike(x, kExponentShifter));
  return {shifted, hn::MulAdd(n, splatLike(x, -kLn2Low), hn::MulAdd(n, splatLike(x, -kLn2High), x))};
}

// e^x - 1 for |x| <= ln 2 / 2. The polynomials of this file are minimax fits of the relative error.
template <class V>
HWY_INLINE V expm1OfReduced(V x) {
  return hn::MulAdd(hn::Mul(x, x), polynomial(x, 0.00138707052F, 0.00836627278F, 0.0416674353F, 0.166665465F, 0.5F), x);
}

// Within 1.5 ulps everywhere, subnormal results included.
template <class V>
HWY_INLINE V exponential(V x) {
  const ExpArgument<V> argument = reducedForExp(atMost(atLeast(x, -104), 89));
  // 2^n may lie outside the normal range, but its two halves do not.
  const auto field = hn::Sub(bitsAs<uint32_t>(argument.shifted), bitsAs<uint32_t>(splatLike(x, 0x1.8p23F - 127)));
  const auto half = hn::ShiftRight<1>(field);
  const V first = powerOfTwo(bitsAs<float>(half));
  return hn::Mul(hn::MulAdd(expm1OfReduced(argument.rest), first, first),
                 powerOfTwo(bitsAs<float>(hn::Sub(field, half))));
}

// Quicker, for x <= 89, such as a value less the greatest of its row. Within 3 ulps from -87 to 88, exactly 1 at 0,
// exactly 0 from -88 down, and infinite from 88.4 up.
template <class V>
HWY_INLINE V quickExponential(V x) {
  const ExpArgument<V> argument = reducedForExp(atLeast(x, -88));
  return hn::Mul(
      polynomial(argument.rest, 0.00828984287F, 0.0418985337F, 0.166676477F, 0.499991447F, 0.999999702F, 1.0F),
      powerOfTwo(argument.shifted));
}

// 2^x for x <= 128, likewise: within 3 ulps from -126 to 127, exactly 1 at 0 and exactly 0 from -127 down.
template <class V>
HWY_INLINE V quickExp2(V x) {
  const V limited = atLeast(x, -127);
  const V shifted = hn::Add(limited, splatLike(x, kExponentShifter));
  const V rest = hn::Sub(limited, hn::Sub(shifted, splatLike(x, kExponentShifter)));
  return hn::Mul(polynomial(rest, 0.00132694049F, 0.00967129413F, 0.0555071123F, 0.240222469F, 0.693147004F, 1.0F),
                 powerOfTwo(shifted));
}

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
