// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_SMALL_FLOATS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_SMALL_FLOATS_INL_H
#undef FOOTHILL_KERNELS_CPU_SMALL_FLOATS_INL_H
#else
#define FOOTHILL_KERNELS_CPU_SMALL_FLOATS_INL_H
#endif

#include <bit>

#include "kernels/cpu/vectors-inl.h"

// F32 lanes to and from the codes of narrower floats, which travel in 32-bit lanes.
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

inline constexpr int kF32Fraction = 23;
inline constexpr int kF32Bias = 127;

// The nearest code, ties to even, of a magnitude in a format with subnormals. The caller deals with overflow and NaN.
template <int kFraction, int kBias, class V>
HWY_INLINE auto nearestCode(V magnitude) {
  constexpr int kDropped = kF32Fraction - kFraction;
  constexpr uint32_t kRebias = uint32_t{kF32Bias - kBias} << kF32Fraction;
  constexpr uint32_t kLeastNormal = kRebias + (1U << kF32Fraction);
  // Adding this power of two leaves a subnormal's code in the low bits, rounded by the adder.
  constexpr uint32_t kAligner = kLeastNormal + (uint32_t{kDropped} << kF32Fraction);

  const auto bits = bitsAs<uint32_t>(magnitude);
  const auto odd = hn::And(hn::ShiftRight<kDropped>(bits), splatLike(bits, 1));
  const auto normal =
      hn::ShiftRight<kDropped>(hn::Add(hn::Add(bits, odd), splatLike(bits, (1U << (kDropped - 1)) - 1 - kRebias)));
  const auto aligned = hn::Add(magnitude, splatLike(magnitude, std::bit_cast<float>(kAligner)));
  const auto subnormal = hn::Sub(bitsAs<uint32_t>(aligned), splatLike(bits, kAligner));
  const auto small = hn::Lt(magnitude, splatLike(magnitude, std::bit_cast<float>(kLeastNormal)));
  return hn::IfThenElse(hn::RebindMask(TagLike<uint32_t, V>(), small), subnormal, normal);
}

// The sign of each F32 lane, moved to bit kTo.
template <int kTo, class V>
HWY_INLINE auto signAt(V value) {
  const auto moved = hn::ShiftRight<31 - kTo>(bitsAs<uint32_t>(value));
  return hn::And(moved, splatLike(moved, 1U << kTo));
}

template <class V, class Codes>
HWY_INLINE Codes ifNaN(V value, uint32_t code, Codes otherwise) {
  return hn::IfThenElse(hn::RebindMask(hn::DFromV<Codes>(), hn::IsNaN(value)), splatLike(otherwise, code), otherwise);
}

template <class V, class Codes>
HWY_INLINE Codes zeroIfNaN(V value, Codes codes) {
  return hn::IfThenElseZero(hn::RebindMask(hn::DFromV<Codes>(), hn::Eq(value, value)), codes);
}

// Below AVX2, Highway's own F16 conversions mishandle infinities, NaN and rounding.
#undef FOOTHILL_NATIVE_F16
#define FOOTHILL_NATIVE_F16 (HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_SSE4)

template <class V>
HWY_INLINE auto fromF16(V codes) {
  const TagLike<float, V> floats;
#if FOOTHILL_NATIVE_F16
  return hn::PromoteTo(floats, bitsAs<hwy::float16_t>(codes));
#else
  const auto bits = resized<int32_t>(codes);
  const auto magnitude = hn::And(bits, splatLike(bits, 0x7FFF));
  const auto rebias =
      hn::IfThenElse(hn::Gt(magnitude, splatLike(bits, 0x7BFF)), splatLike(bits, (255 - 31) << kF32Fraction),
                     splatLike(bits, (kF32Bias - 15) << kF32Fraction));
  const auto normal = hn::Add(hn::ShiftLeft<13>(magnitude), rebias);
  const auto subnormal = bitsAs<int32_t>(hn::Mul(hn::ConvertTo(floats, magnitude), hn::Set(floats, 0x1p-24F)));
  const auto value = hn::IfThenElse(hn::Lt(magnitude, splatLike(bits, 0x400)), subnormal, normal);
  return bitsAs<float>(hn::Or(value, hn::ShiftLeft<16>(hn::Xor(bits, magnitude))));
#endif
}

template <class V>
HWY_INLINE auto toF16(V value) {
#if FOOTHILL_NATIVE_F16
  return bitsAs<uint16_t>(hn::DemoteTo(TagLike<hwy::float16_t, V>(), value));
#else
  const auto code = nearestCode<10, 15>(hn::Abs(value));
  return resized<uint16_t>(hn::Or(ifNaN(value, 0x7E00, hn::Min(code, splatLike(code, 0x7C00))), signAt<15>(value)));
#endif
}

template <class V>
HWY_INLINE auto fromBF16(V codes) {
  return bitsAs<float>(hn::ShiftLeft<16>(resized<uint32_t>(codes)));
}

// The nearest BF16 in the upper half of each lane. A NaN survives only if its low 16 bits are clear.
template <class V>
HWY_INLINE auto roundedToBF16(V value) {
  const auto bits = bitsAs<uint32_t>(value);
  const auto odd = hn::And(hn::ShiftRight<16>(bits), splatLike(bits, 1));
  return hn::Add(hn::Add(bits, odd), splatLike(bits, 0x7FFF));
}

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
