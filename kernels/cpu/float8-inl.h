// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_FLOAT8_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_FLOAT8_INL_H
#undef FOOTHILL_KERNELS_CPU_FLOAT8_INL_H
#else
#define FOOTHILL_KERNELS_CPU_FLOAT8_INL_H
#endif

#include "kernels/cpu/small_floats-inl.h"

// F32 lanes to the codes of the 8-bit floats, in the low byte of wider lanes. Saturating conversions clamp and give 0
// for NaN; the others overflow to infinity, or to NaN in a format that has none.
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

template <int kFraction, int kBias, uint32_t kLargest, bool kSaturates>
struct IeeeFloat8 {
  static constexpr int kDropped = kF32Fraction - kFraction;
  static constexpr uint32_t kRebias = uint32_t{kF32Bias - kBias} << kF32Fraction;
  static constexpr uint32_t kLeastNormal = kRebias + (1U << kF32Fraction);
  static constexpr uint32_t kCeiling = kRebias + ((kSaturates ? kLargest : kLargest + 1) << kDropped);
  static constexpr uint32_t kAlign = uint32_t{kDropped} << kF32Fraction;
  // In the low byte, this cancels what the exponent of the sum brings for a subnormal.
  static constexpr uint32_t kOffset = -((kLeastNormal + kAlign) >> kDropped) & 0xFF;

  // Adding a power of two whose last place is that of the result makes the adder round, and leaves the significand in
  // the low bits of the sum.
  template <class V>
  static HWY_INLINE auto apply(V value) {
    const V magnitude = hn::Min(hn::Abs(value), splatLike(value, std::bit_cast<float>(kCeiling)));
    const auto bits = bitsAs<uint32_t>(magnitude);
    const auto binade = hn::Max(hn::And(bits, splatLike(bits, 0x7F800000)), splatLike(bits, kLeastNormal));
    const auto sum =
        bitsAs<uint32_t>(hn::Add(magnitude, bitsAs<float>(hn::Add(binade, splatLike(bits, kAlign + kOffset)))));
    const auto code = hn::Or(hn::Add(sum, hn::ShiftRight<kDropped>(sum)), signAt<7>(value));
    if constexpr (kSaturates) return zeroIfNaN(value, code);
    return ifNaN(value, 0x7F, code);
  }
};
template <bool kSaturates>
using ToE4M3 = IeeeFloat8<3, 7, 0x7E, kSaturates>;
template <bool kSaturates>
using ToE5M2 = IeeeFloat8<2, 15, 0x7B, kSaturates>;

// table[index] for 16-bit lanes below 16. Any other index gives an arbitrary low byte.
template <class V>
HWY_INLINE V lookUpByte(const uint8_t (&table)[16], V index) {
#if HWY_TARGET == HWY_SCALAR
  return splatLike(index, table[hn::GetLane(index) & 15]);
#else
  const hn::Repartition<uint8_t, hn::DFromV<V>> bytes;
  const hn::CappedTag<uint8_t, std::max<size_t>(hn::MaxLanes(bytes), 16)> blocks;
  const auto found = hn::TableLookupBytes(hn::LoadDup128(blocks, table), hn::BitCast(bytes, index));
  return hn::And(hn::BitCast(hn::DFromV<V>(), found), splatLike(index, 0xFF));
#endif
}

// HiFloat8 keeps fewer fraction bits the further its exponent is from 0: three, two, one, and none below 2^-15. The
// work is done on the upper half of each F32, in 16-bit lanes: a sign, the exponent and seven fraction bits.
template <bool kHybrid, bool kSaturates>
struct ToHiFloat8 {
  template <class V>
  static HWY_INLINE auto apply(V value) {
    // Only a quiet NaN is sure to show in the upper half. Arithmetic makes one, and quantisers have done some.
    const auto bits = bitsAs<uint32_t>(kSaturates ? value : hn::Add(value, splatLike(value, 0)));
    return fromHalves(resized<int16_t>(hn::ShiftRight<16>(bits)), resized<int16_t>(bits));
  }

#if HWY_TARGET != HWY_SCALAR
  // Two vectors of results of arithmetic fill one of 16-bit lanes.
  template <class V>
  static HWY_INLINE auto applyToTwo(V first, V second) {
    const hn::Repartition<int16_t, hn::DFromV<V>> d;
    const auto low = hn::BitCast(d, first);
    const auto high = hn::BitCast(d, second);
    return fromHalves(hn::ConcatOdd(d, high, low), hn::ConcatEven(d, high, low));
  }
#endif

 private:
  template <class I>
  static HWY_INLINE I fromHalves(I upper, I lower) {
    const auto magnitude = hn::And(upper, splatLike(upper, 0x7FFF));
    const auto bounded = hn::Min(magnitude, splatLike(upper, upperHalfOf(49152.0F)));
    const auto exponent = exponentOf(bounded);

    alignas(16) static constexpr uint8_t kSteps[16] = {8, 4, 2, 2, 1};
    alignas(16) static constexpr uint8_t kHalfUnits[16] = {8, 16, 32, 32, 64};
    const auto band = hn::Min(hn::ShiftRight<2>(hn::Abs(exponent)), splatLike(upper, 4));
    const auto steps = lookUpByte(kSteps, band);  // how many values lie between two powers of two
    const auto added = increment(upper, lower, exponent, steps, lookUpByte(kHalfUnits, band));
    const auto rounded =
        hn::Min(hn::Add(bounded, added), splatLike(upper, upperHalfOf(kSaturates ? 32768.0F : 49152.0F)));

    const auto code = hn::OrAnd(encode(rounded, steps), hn::ShiftRight<8>(upper), splatLike(upper, 0x80));
    // 0x80 is NaN, so zero has no sign.
    const auto zero = hn::Lt(rounded, splatLike(upper, upperHalfOf(0x1p-22F)));
    const auto nan = hn::Gt(magnitude, splatLike(upper, 0x7F80));
    if constexpr (kSaturates) return hn::IfThenZeroElse(hn::Or(zero, nan), code);
    return hn::IfThenElse(nan, splatLike(upper, 0x80), hn::IfThenZeroElse(zero, code));
  }

  static constexpr int16_t upperHalfOf(float value) {
    return static_cast<int16_t>(std::bit_cast<int32_t>(value) >> 16);
  }

  template <class I>
  static HWY_INLINE I exponentOf(I magnitude) {
    return hn::Sub(hn::ShiftRight<7>(magnitude), splatLike(magnitude, kF32Bias));
  }

  // Multiplying shifts 16-bit lanes by different counts, which few machines do directly.
  template <class I>
  static HWY_INLINE I lowProduct(I a, I b) {
    return bitsAs<int16_t>(product(bitsAs<uint16_t>(a), bitsAs<uint16_t>(b)));
  }
  template <class I>
  static HWY_INLINE I highProduct(I a, I b) {
    return bitsAs<int16_t>(hn::MulHigh(bitsAs<uint16_t>(a), bitsAs<uint16_t>(b)));
  }

  // What to add before the dropped bits are cut off.
  template <class I>
  static HWY_INLINE I increment(I upper, I lower, I exponent, I steps, I half) {
    const I unit = hn::Add(half, half);
    // From 2^-23 up to the least value, everything is at least half way there.
    const auto lowest = hn::Eq(exponent, splatLike(upper, -23));
    if constexpr (!kHybrid) return hn::IfThenElse(lowest, unit, half);

    // The 14 bits after those that are kept, against a threshold made of the lowest 14.
    const I low14 = splatLike(upper, 0x3FFF);
    const I shift = hn::ShiftLeft<7>(steps);
    const I next = hn::And(hn::Or(lowProduct(upper, shift), highProduct(lower, shift)), low14);
    const I remainder = hn::IfThenElse(lowest, hn::Or(hn::ShiftRight<1>(next), splatLike(upper, 0x2000)), next);
    const I stochastic = hn::IfThenZeroElse(hn::Lt(remainder, hn::And(lower, low14)), unit);
    return hn::IfThenElse(hn::Eq(steps, splatLike(upper, 8)), half, stochastic);
  }

  // After a carry the kept fraction is 0, so the old count of steps still serves.
  template <class I>
  static HWY_INLINE I encode(I rounded, I steps) {
    alignas(16) static constexpr uint8_t kAbove[16] = {0x08, 0x10, 0x20, 0x28, 0x40, 0x44, 0x48, 0x4C,
                                                       0x60, 0x62, 0x64, 0x66, 0x68, 0x6A, 0x6C, 0x6E};
    const I exponent = exponentOf(rounded);
    const I distance = hn::Abs(exponent);
    const I negative =
        hn::And(hn::BroadcastSignBit(exponent), hn::Min(hn::ShiftLeft<3>(distance), splatLike(rounded, 16)));
    const I fraction = highProduct(lowProduct(rounded, splatLike(rounded, 1 << 9)), steps);
    const I normal = hn::Or3(lookUpByte(kAbove, distance), negative, fraction);
    return hn::IfThenElse(hn::Lt(exponent, splatLike(rounded, -15)), hn::Add(exponent, splatLike(rounded, 23)), normal);
  }
};

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
