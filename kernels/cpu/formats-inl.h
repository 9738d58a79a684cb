// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_FORMATS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_FORMATS_INL_H
#undef FOOTHILL_KERNELS_CPU_FORMATS_INL_H
#else
#define FOOTHILL_KERNELS_CPU_FORMATS_INL_H
#endif

#include <cstring>

#include "base/dtype.h"
#include "kernels/cpu/small_floats-inl.h"

// A format says how elements lie in memory (Stored) and in which lanes they are computed (Lane).
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

template <class T>
struct Plain {
  using Stored = T;
  using Lane = T;
  template <class V>
  static HWY_INLINE V widen(V stored) {
    return stored;
  }
  template <class V>
  static HWY_INLINE V narrow(V lanes) {
    return lanes;
  }
};

// Integers in lanes of another width.
template <class StoredType, class LaneType>
struct Resized {
  using Stored = StoredType;
  using Lane = LaneType;
  template <class V>
  static HWY_INLINE auto widen(V stored) {
    return resized<Lane>(stored);
  }
  template <class V>
  static HWY_INLINE auto narrow(V lanes) {
    return resized<Stored>(lanes);
  }
};

// The codes of 8-bit results that are computed from F32.
using Code8 = Resized<uint8_t, uint32_t>;

// BOOL as the integers 0 and 1, on which a product is AND and a sum is OR.
template <class LaneType>
struct Boolean {
  using Stored = uint8_t;
  using Lane = LaneType;
  template <class V>
  static HWY_INLINE auto widen(V stored) {
    return resized<Lane>(hn::Min(stored, splatLike(stored, 1)));
  }
  template <class V>
  static HWY_INLINE V narrow(V lanes) {
    return hn::Min(lanes, splatLike(lanes, 1));
  }
};

// BOOL as a mask over lanes of LaneType.
template <class LaneType>
struct Truth {
  using Stored = uint8_t;
  using Lane = LaneType;
  template <class V>
  static HWY_INLINE auto widen(V stored) {
    const auto lanes = resized<hwy::MakeUnsigned<Lane>>(stored);
    return hn::RebindMask(TagLike<Lane, V>(), hn::Ne(lanes, splatLike(lanes, 0)));
  }
  template <class D, class M>
  static HWY_INLINE auto narrow(D /*lanes*/, M mask) {
    const hn::RebindToUnsigned<D> bits;
    return resized<uint8_t>(hn::IfThenElseZero(hn::RebindMask(bits, mask), hn::Set(bits, 1)));
  }
};

// The 16-bit floats, beside which a constant may be F32.
struct Half {
  using Stored = uint16_t;
  using Lane = float;
  template <class D>
  static HWY_INLINE auto constant(D lanes, float value) {
    return hn::Set(lanes, value);
  }
};

struct F16 : Half {
  template <class V>
  static HWY_INLINE auto widen(V stored) {
    return fromF16(stored);
  }
  template <class V>
  static HWY_INLINE auto narrow(V lanes) {
    return toF16(lanes);
  }
};

// Arithmetic on BF16 inputs makes only NaNs whose low bits are clear, so its results need no test for NaN.
template <bool kAnyNaN>
struct BFloat16 : Half {
  template <class V>
  static HWY_INLINE auto widen(V stored) {
    return fromBF16(stored);
  }
  template <class V>
  static HWY_INLINE auto narrow(V lanes) {
    const auto codes = hn::ShiftRight<16>(roundedToBF16(lanes));
    return resized<uint16_t>(kAnyNaN ? ifNaN(lanes, 0x7FC0, codes) : codes);
  }
};
using BF16 = BFloat16<false>;

struct BF16Twins;  // NOLINT(bugprone-forward-declaration-namespace): only vector targets define it

#if HWY_TARGET != HWY_SCALAR
template <class V>
struct Twins {
  V even;
  V odd;
};

// Where all operands are BF16, a full vector of them is two of F32 without any shuffle: the even and the odd elements.
struct BF16Twins {
  using Stored = uint16_t;
  using Lane = uint16_t;
  template <class D>
  using Floats = hn::Repartition<float, D>;

  template <class D>
  static HWY_INLINE Twins<hn::Vec<Floats<D>>> constant(D /*lanes*/, float value) {
    return {hn::Set(Floats<D>(), value), hn::Set(Floats<D>(), value)};
  }
  template <class V>
  static HWY_INLINE Twins<hn::Vec<Floats<hn::DFromV<V>>>> widen(V stored) {
    const auto both = hn::BitCast(hn::Repartition<uint32_t, hn::DFromV<V>>(), stored);
    return {bitsAs<float>(hn::ShiftLeft<16>(both)), bitsAs<float>(hn::And(both, splatLike(both, 0xFFFF0000)))};
  }
  template <class V>
  static HWY_INLINE auto narrow(Twins<V> lanes) {
    const hn::Repartition<uint16_t, hn::DFromV<V>> d;
    const auto even = bitsAs<uint32_t>(lanes.even);
    const auto odd = bitsAs<uint32_t>(lanes.odd);
    const auto upper = splatLike(even, 0xFFFF0000);
    const auto kept = hn::BitCast(d, hn::IfVecThenElse(upper, odd, hn::ShiftRight<16>(even)));
    const auto dropped = hn::BitCast(d, hn::IfVecThenElse(upper, hn::ShiftLeft<16>(odd), even));
    // Past the half, or at it with an odd code.
    const auto up = hn::Gt(hn::OrAnd(dropped, kept, hn::Set(d, 1)), hn::Set(d, 0x8000));
    return hn::IfThenElse(up, hn::Add(kept, hn::Set(d, 1)), kept);
  }
};
#endif

template <class Part>
struct Pairs {
  struct Stored {
    Part real;
    Part imaginary;
  };
  using Lane = Part;
};

template <class Format>
inline constexpr bool kIsPairs = std::is_class_v<typename Format::Stored>;

// The format of a dtype. With kWraps, signed integers are read as unsigned, so both share a kernel and neither
// overflows.
template <DType kType, bool kWraps>
constexpr auto formatOf() {
  using enum DType;
  if constexpr (kType == kBool)
    return Boolean<uint8_t>();
  else if constexpr (kType == kF16)
    return F16();
  else if constexpr (kType == kBF16)
    return BF16();
  else if constexpr (kType == kF32)
    return Plain<float>();
  else if constexpr (kType == kF64)
    return Plain<double>();
  else if constexpr (kType == kC64)
    return Pairs<float>();
  else if constexpr (kType == kC128)
    return Pairs<double>();
  else if constexpr (kWraps || kType == kU8 || kLargeUnsigned.contains(kType))
    return Plain<hwy::UnsignedFromSize<sizeOf(kType)>>();
  else
    return Plain<hwy::SignedFromSize<sizeOf(kType)>>();
}
template <DType kType, bool kWraps = false>
using FormatOf = decltype(formatOf<kType, kWraps>());

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
