#include "kernels/cpu/convert.h"

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/convert.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/element_casts.h"
#include "kernels/cpu/float8-inl.h"
#include "kernels/cpu/loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

struct IntegerToFloat {
  template <class V>
  static HWY_INLINE auto apply(V value) {
    return hn::ConvertTo(TagLike<float, V>(), value);
  }
};

struct ToDouble {
  template <class V>
  static HWY_INLINE auto apply(V value) {
    return hn::PromoteTo(TagLike<double, V>(), value);
  }
};

struct ToFloat {
  template <class V>
  static HWY_INLINE auto apply(V value) {
#if HWY_TARGET == HWY_SCALAR
    // Highway's scalar code would clamp where it should overflow.
    return hn::Set(TagLike<float, V>(), static_cast<float>(hn::GetLane(value)));
#else
    return hn::DemoteTo(TagLike<float, V>(), value);
#endif
  }
};

// Toward zero, clamped to the range of Integer; NaN gives 0. The lanes keep their width if they are wide enough.
template <class Integer>
struct FloatToInteger {
  template <class V>
  static HWY_INLINE auto apply(V value) {
    if constexpr (sizeof(LaneOf<V>) < sizeof(Integer)) {
      return apply(ToDouble::apply(value));
    } else {
      using Limits = std::numeric_limits<Integer>;
      const TagLike<hwy::MakeSigned<LaneOf<V>>, V> integers;
      const V limit = splatLike(value, -static_cast<LaneOf<V>>(Limits::min()));
      const auto truncated = hn::ConvertTo(integers, hn::IfThenElseZero(hn::Lt(hn::Abs(value), limit), value));
      const auto above = hn::RebindMask(integers, hn::Ge(value, limit));
      const auto below = hn::RebindMask(integers, hn::Le(value, hn::Neg(limit)));
      return hn::IfThenElse(above, hn::Set(integers, Limits::max()),
                            hn::IfThenElse(below, hn::Set(integers, Limits::min()), truncated));
    }
  }
};

// The low byte of a conversion to 64 bits. From 2^31 up it is 0, until clamping sets every bit.
struct FloatToByte {
  template <class V>
  static HWY_INLINE auto apply(V value) {
    const TagLike<int32_t, V> integers;
    const auto inRange = hn::Lt(hn::Abs(value), splatLike(value, 0x1p31F));
    const auto clamped = hn::RebindMask(integers, hn::Ge(value, splatLike(value, 0x1p63F)));
    return hn::Or(hn::ConvertTo(integers, hn::IfThenElseZero(inRange, value)), hn::VecFromMask(integers, clamped));
  }
};

struct NonZero {
  template <class V>
  static HWY_INLINE auto apply(V value) {
    return hn::Not(hn::Eq(value, splatLike(value, 0)));
  }
  template <class V>
  static HWY_INLINE auto apply(Complex<V> value) {
    return hn::Or(apply(value.real), apply(value.imaginary));
  }
};

struct RealToComplex {
  template <class V>
  static HWY_INLINE Complex<V> apply(V value) {
    return {value, splatLike(value, 0)};
  }
};

struct RealPart {
  template <class V>
  static HWY_INLINE V apply(Complex<V> value) {
    return value.real;
  }
};

// Saturates; NaN gives 0.
template <int kFraction>
struct ToFloat4 {
  template <class V>
  static HWY_INLINE auto apply(V value) {
    const auto nearest = nearestCode<kFraction, 1>(hn::Abs(value));
    return ifNaN(value, 0, hn::Or(hn::Min(nearest, splatLike(nearest, 7)), signAt<3>(value)));
  }
};

struct UnpackInt4 {
  template <class V>
  static HWY_INLINE V apply(V byte) {
    const V fields = hn::And(hn::Or(byte, hn::ShiftLeft<4>(byte)), splatLike(byte, 0x0F0F));
    const V signs = hn::And(fields, splatLike(byte, 0x0808));
    return hn::Or(fields, product(signs, splatLike(byte, 0xF0 / 8)));
  }
};

struct UnpackBits {
  template <class V>
  static HWY_INLINE V apply(V byte) {
    const V nibbles = hn::And(hn::Or(byte, hn::ShiftLeft<28>(byte)), splatLike(byte, 0x0000000F0000000F));
    const V pairs = hn::And(hn::Or(nibbles, hn::ShiftLeft<14>(nibbles)), splatLike(byte, 0x0003000300030003));
    return hn::And(hn::Or(pairs, hn::ShiftLeft<7>(pairs)), splatLike(byte, 0x0101010101010101));
  }
};

// A kernel from a conversion of one element. Its blocks have a fixed size, so the compiler can vectorise them.
template <auto kConvert>
struct ByElement;
template <class To, class From, To (*kConvert)(From)>
struct ByElement<kConvert> {
  static constexpr int64_t kBlock = 16;

  static void run(const Row& row) {
    for (int64_t first = 0; first < row.count; first += kBlock) {
      From from[kBlock];
      To to[kBlock];
      if (row.repeated != 0) {
        for (From& element : from) std::memcpy(&element, row.in[0], sizeof element);
      } else {
        const std::byte* const block = row.in[0] + first * int64_t{sizeof(From)};
        prefetchStep<3, sizeof from>(block + row.ahead[0]);
        std::memcpy(from, block, sizeof from);
      }
      for (int64_t lane = 0; lane < kBlock; ++lane) to[lane] = kConvert(from[lane]);
      std::memcpy(row.out + first * int64_t{sizeof(To)}, to, sizeof to);
    }
  }
  static constexpr Kernel kKernel{run, kBlock, sizeof(To), 1, {sizeof(From)}};
};

// Converts both parts of complex elements with the kernel for one.
template <const Kernel& kPart>
struct BothParts {
  static void run(const Row& row) {
    Row parts = row;
    parts.count *= 2;
    if (row.repeated == 0) return kPart.vectors(parts);
    // A repeated pair is two values, so it is laid out in full first.
    std::byte pairs[2 * kPart.lanes * kPart.inSizes[0]];
    for (size_t lane = 0; lane < kPart.lanes; ++lane)
      std::memcpy(pairs + 2 * lane * kPart.inSizes[0], row.in[0], 2 * kPart.inSizes[0]);
    for (int64_t first = 0; first < row.count; first += kPart.lanes) {
      kPart.vectors({.out = row.out + 2 * first * kPart.outSize, .in = {pairs}, .count = 2 * kPart.lanes});
    }
  }
  static constexpr Kernel kKernel{run, kPart.lanes, 2 * kPart.outSize, 1, {2 * kPart.inSizes[0]}};
};

template <class Stored>
using InInt32 = Resized<Stored, int32_t>;
using F32 = Plain<float>;
using F64 = Plain<double>;

template <class Out, class In>
inline constexpr Kernel kRestore = kKernelOf<Unchanged, Out, In>;
template <class In>
inline constexpr Kernel kToBool = kKernelOf<NonZero, Truth<typename In::Lane>, In>;
template <auto kConvert>
inline constexpr Kernel kByElement = ByElement<kConvert>::kKernel;

Kernel findCopy(int size) {
  switch (size) {
    case 1:
      return kRestore<Plain<uint8_t>, Plain<uint8_t>>;
    case 2:
      return kRestore<Plain<uint16_t>, Plain<uint16_t>>;
    case 4:
      return kRestore<Plain<uint32_t>, Plain<uint32_t>>;
    case 8:
      return kRestore<Plain<uint64_t>, Plain<uint64_t>>;
    default:
      return kRestore<Pairs<uint64_t>, Pairs<uint64_t>>;
  }
}

Kernel findCast(DType from, DType to) {
  using enum DType;
  using element::nearest;
  static constexpr struct {
    DTypeSet from;
    DTypeSet to;
    Kernel kernel;
  } kCasts[] = {
      {{kF16}, {kF32}, kRestore<F32, F16>},
      {{kBF16}, {kF32}, kRestore<F32, BF16>},
      {{kF32}, {kF16}, kRestore<F16, F32>},
      {{kF32}, {kBF16}, kRestore<BFloat16<true>, F32>},
      {{kF32}, {kF64}, kKernelOf<ToDouble, F64, F32>},
      {{kF64}, {kF32}, kKernelOf<ToFloat, F32, F64>},

      {{kBool}, {kF32}, kKernelOf<IntegerToFloat, F32, Boolean<int32_t>>},
      {{kI8}, {kF32}, kKernelOf<IntegerToFloat, F32, InInt32<int8_t>>},
      {{kU8}, {kF32}, kKernelOf<IntegerToFloat, F32, InInt32<uint8_t>>},
      {{kI32}, {kF32}, kKernelOf<IntegerToFloat, F32, Plain<int32_t>>},
      {{kI32}, {kF64}, kKernelOf<ToDouble, F64, Plain<int32_t>>},
      {{kI64}, {kF32}, kByElement<nearest<float, int64_t>>},
      {{kI64}, {kF64}, kByElement<nearest<double, int64_t>>},
      {{kU64}, {kF32}, kByElement<nearest<float, uint64_t>>},
      {{kU64}, {kF64}, kByElement<nearest<double, uint64_t>>},

      {{kF32}, {kI32}, kKernelOf<FloatToInteger<int32_t>, Plain<int32_t>, F32>},
      {{kF32}, {kI8}, kKernelOf<FloatToInteger<int32_t>, InInt32<uint8_t>, F32>},
      {{kF32}, {kI16}, kKernelOf<FloatToInteger<int32_t>, InInt32<uint16_t>, F32>},
      {{kF32}, {kU8}, kKernelOf<FloatToByte, InInt32<uint8_t>, F32>},
      {{kF64}, {kI32}, kKernelOf<FloatToInteger<int32_t>, Resized<int32_t, int64_t>, F64>},
      {{kF32}, {kI64, kU64}, kKernelOf<FloatToInteger<int64_t>, Plain<int64_t>, F32>},
      {{kF64}, {kI64, kU64}, kKernelOf<FloatToInteger<int64_t>, Plain<int64_t>, F64>},

      {{kBool}, {kI8, kU8}, kRestore<Plain<uint8_t>, Boolean<uint8_t>>},
      {{kBool}, {kI32, kU32}, kRestore<Plain<int32_t>, Boolean<int32_t>>},
      {{kI8}, {kI32, kU32}, kRestore<Plain<int32_t>, InInt32<int8_t>>},
      {{kU8}, {kI32, kU32}, kRestore<Plain<int32_t>, InInt32<uint8_t>>},
      {{kI16}, {kI32, kU32}, kRestore<Plain<int32_t>, InInt32<int16_t>>},
      {{kU16}, {kI32, kU32}, kRestore<Plain<int32_t>, InInt32<uint16_t>>},
      {{kI32}, {kI64, kU64}, kRestore<Plain<int64_t>, Resized<int32_t, int64_t>>},
      {{kU32}, {kI64, kU64}, kRestore<Plain<int64_t>, Resized<uint32_t, int64_t>>},
      {{kI64, kU64}, {kI32, kU32}, kRestore<Resized<uint32_t, uint64_t>, Plain<uint64_t>>},
      {{kI32, kU32}, {kI16, kU16}, kRestore<InInt32<uint16_t>, Plain<int32_t>>},
      {{kI32, kU32}, {kI8, kU8}, kRestore<InInt32<uint8_t>, Plain<int32_t>>},

      {{kI8, kU8}, {kBool}, kToBool<Plain<uint8_t>>},
      {{kI16, kU16}, {kBool}, kToBool<Plain<uint16_t>>},
      {{kI32, kU32}, {kBool}, kToBool<Plain<uint32_t>>},
      {{kI64, kU64}, {kBool}, kToBool<Plain<uint64_t>>},
      {{kF32}, {kBool}, kToBool<F32>},
      {{kF64}, {kBool}, kToBool<F64>},
      {{kC64}, {kBool}, kToBool<Pairs<float>>},
      {{kC128}, {kBool}, kToBool<Pairs<double>>},

      {{kF32}, {kC64}, kKernelOf<RealToComplex, Pairs<float>, F32>},
      {{kF64}, {kC128}, kKernelOf<RealToComplex, Pairs<double>, F64>},
      {{kC64}, {kF32}, kKernelOf<RealPart, F32, Pairs<float>>},
      {{kC128}, {kF64}, kKernelOf<RealPart, F64, Pairs<double>>},
      {{kC64}, {kC128}, BothParts<kKernelOf<ToDouble, F64, F32>>::kKernel},
      {{kC128}, {kC64}, BothParts<kKernelOf<ToFloat, F32, F64>>::kKernel},
      {{kC32}, {kC64}, BothParts<kRestore<F32, F16>>::kKernel},
      {{kC64}, {kC32}, BothParts<kRestore<F16, F32>>::kKernel},

      {{kF32}, {kE4M3}, kKernelOf<ToE4M3<false>, Code8, F32>},
      {{kF32}, {kE5M2}, kKernelOf<ToE5M2<false>, Code8, F32>},
      {{kF32}, {kHiFloat8}, kKernelOf<ToHiFloat8<false, false>, Code8, F32>},
      {{kE4M3}, {kF32}, kByElement<element::kFromE4M3>},
      {{kE5M2}, {kF32}, kByElement<element::kFromE5M2>},
      {{kHiFloat8}, {kF32}, kByElement<element::kFromHiFloat8>},
      {{kF32}, {kE2M1}, kKernelOf<ToFloat4<1>, Code8, F32>},
      {{kF32}, {kE1M2}, kKernelOf<ToFloat4<2>, Code8, F32>},
      {{kE2M1}, {kF32}, kByElement<element::fromFloat4<1>>},
      {{kE1M2}, {kF32}, kByElement<element::fromFloat4<2>>},
  };
  for (const auto& cast : kCasts) {
    if (cast.from.contains(from) && cast.to.contains(to)) return cast.kernel;
  }
  return {};
}

Kernel findUnpackInt4() { return kKernelOf<UnpackInt4, Plain<uint16_t>, Resized<uint8_t, uint16_t>>; }

Kernel findUnpackBits() { return kKernelOf<UnpackBits, Plain<uint64_t>, Resized<uint8_t, uint64_t>>; }

Kernel findStickyFloat() { return kByElement<element::stickyFloat>; }

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

Kernel copyKernel(int size) { return FOOTHILL_DISPATCH(findCopy)(size); }

Kernel castKernel(DType from, DType to) { return FOOTHILL_DISPATCH(findCast)(from, to); }

Kernel unpackInt4Kernel() { return FOOTHILL_DISPATCH(findUnpackInt4)(); }

Kernel unpackBitsKernel() { return FOOTHILL_DISPATCH(findUnpackBits)(); }

Kernel stickyFloatKernel() { return FOOTHILL_DISPATCH(findStickyFloat)(); }

}  // namespace foothill::kernels::cpu
#endif
