// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_FLOAT8_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_FLOAT8_INL_H
#undef FOOTHILL_KERNELS_CPU_FLOAT8_INL_H
#else
#define FOOTHILL_KERNELS_CPU_FLOAT8_INL_H
#endif

#include "kernels/cpu/small_floats-inl.h"

// F32 lanes to the codes of the 8-bit floats, in the low byte of 32-bit lanes. Saturating conversions clamp and give 0
// for NaN; the others overflow to infinity, or to NaN in a format that has none.
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

template <int kFraction, int kBias, uint32_t kLargest, bool kSaturates>
struct IeeeFloat8 {
  template <class V>
  static HWY_INLINE auto apply(V value) {
    constexpr uint32_t kNaN = 0x7F;
    const auto nearest = nearestCode<kFraction, kBias>(hn::Abs(value));
    const auto code = hn::Min(nearest, splatLike(nearest, kSaturates ? kLargest : kLargest + 1));
    return ifNaN(value, kSaturates ? 0 : kNaN, hn::Or(code, signAt<7>(value)));
  }
};
template <bool kSaturates>
using ToE4M3 = IeeeFloat8<3, 7, 0x7E, kSaturates>;
template <bool kSaturates>
using ToE5M2 = IeeeFloat8<2, 15, 0x7B, kSaturates>;

// table[index] in the low byte of each lane whose index is below 16. Other bytes and lanes are arbitrary.
template <class V>
HWY_INLINE V lowByteFrom(const uint8_t (&table)[16], V index) {
#if HWY_TARGET == HWY_SCALAR
  return splatLike(index, table[hn::GetLane(index) & 15]);
#else
  const hn::Repartition<uint8_t, hn::DFromV<V>> bytes;
  return hn::BitCast(hn::DFromV<V>(), hn::TableLookupBytes(hn::LoadDup128(bytes, table), hn::BitCast(bytes, index)));
#endif
}

// HiFloat8 keeps fewer fraction bits the further its exponent is from 0: three, two, one, and none below 2^-15.
template <bool kHybrid, bool kSaturates>
struct ToHiFloat8 {
  template <class V>
  static HWY_INLINE auto apply(V value) {
    const TagLike<int32_t, V> d;
    const auto bits = bitsAs<int32_t>(hn::Min(hn::Abs(value), splatLike(value, 49152.0F)));
    const auto exponent = exponentOf(bits);
    const auto dropped = droppedBits(hn::Abs(exponent));
    const auto ceiling = hn::Set(d, std::bit_cast<int32_t>(kSaturates ? 32768.0F : 49152.0F));
    const auto rounded = hn::Min(hn::Add(bits, increment(bits, exponent, dropped)), ceiling);
    const auto code = encode(rounded, dropped);
    // 0x80 is NaN, so zero has no sign.
    const auto withSign = hn::Or(code, bitsAs<int32_t>(signAt<7>(value)));
    const auto zero = hn::Lt(rounded, hn::Set(d, std::bit_cast<int32_t>(0x1p-22F)));
    return ifNaN(value, kSaturates ? 0 : 0x80, bitsAs<uint32_t>(hn::IfThenZeroElse(zero, withSign)));
  }

 private:
  static constexpr int32_t kFractionMask = (1 << kF32Fraction) - 1;

  template <class I>
  static HWY_INLINE I exponentOf(I bits) {
    return hn::Sub(hn::ShiftRight<kF32Fraction>(bits), splatLike(bits, kF32Bias));
  }

  template <class I>
  static HWY_INLINE I shiftedRight(I bits, I count) {
    return bitsAs<int32_t>(hn::Shr(bitsAs<uint32_t>(bits), bitsAs<uint32_t>(count)));
  }

  template <class I>
  static HWY_INLINE I droppedBits(I distance) {
    alignas(16) static constexpr uint8_t kByQuarter[16] = {0, 1, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3};
    // Entry 0 is 0, so the upper bytes of each lane stay clear.
    const I extra = lowByteFrom(kByQuarter, hn::Min(hn::ShiftRight<2>(distance), splatLike(distance, 15)));
    return hn::Add(extra, splatLike(distance, 20));
  }

  // What to add before the dropped bits are cut off.
  template <class I>
  static HWY_INLINE I increment(I bits, I exponent, I dropped) {
    const I unit = hn::Shl(splatLike(bits, 1), dropped);
    const I half = hn::ShiftRight<1>(unit);
    // From 2^-23 up to the least value, everything is at least half way there.
    const auto lowest = hn::Eq(exponent, splatLike(bits, -23));
    if constexpr (!kHybrid) return hn::IfThenElse(lowest, unit, half);

    // The next 14 bits against a threshold made of the lowest 14.
    const I low14 = splatLike(bits, 0x3FFF);
    const I next = hn::And(shiftedRight(bits, hn::Sub(dropped, splatLike(bits, 14))), low14);
    const I remainder = hn::IfThenElse(lowest, hn::Or(hn::ShiftRight<1>(next), splatLike(bits, 0x2000)), next);
    const I stochastic = hn::IfThenZeroElse(hn::Lt(remainder, hn::And(bits, low14)), unit);
    return hn::IfThenElse(hn::Eq(dropped, splatLike(bits, 20)), half, stochastic);
  }

  // After a carry the kept fraction is 0, so the old count of dropped bits still serves.
  template <class I>
  static HWY_INLINE I encode(I rounded, I dropped) {
    alignas(16) static constexpr uint8_t kAbove[16] = {0x08, 0x10, 0x20, 0x28, 0x40, 0x44, 0x48, 0x4C,
                                                       0x60, 0x62, 0x64, 0x66, 0x68, 0x6A, 0x6C, 0x6E};
    alignas(16) static constexpr uint8_t kBelow[16] = {0x08, 0x18, 0x30, 0x38, 0x50, 0x54, 0x58, 0x5C,
                                                       0x70, 0x72, 0x74, 0x76, 0x78, 0x7A, 0x7C, 0x7E};
    const I exponent = exponentOf(rounded);
    const I distance = hn::Abs(exponent);
    const I first = hn::IfThenElse(hn::Lt(exponent, splatLike(rounded, 0)), lowByteFrom(kBelow, distance),
                                   lowByteFrom(kAbove, distance));
    const I normal = hn::Or(first, shiftedRight(hn::And(rounded, splatLike(rounded, kFractionMask)), dropped));
    return hn::IfThenElse(hn::Lt(exponent, splatLike(rounded, -15)), hn::Add(exponent, splatLike(rounded, 23)), normal);
  }
};

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
