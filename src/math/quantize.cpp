#include "math/quantize.h"

#include "ir/layout.h"
#include "math/pointwise.h"

namespace foothill {
namespace {

constexpr int kDroppedScaleBits = 13;
constexpr int kOffsetBit = 37;
constexpr int kOffsetBits = 9;
constexpr int kMarkBit = 46;

}  // namespace

double largestCode(DType dtype) {
  switch (dtype) {
    case DType::kI4:
      return 7;
    case DType::kI8:
      return INT8_MAX;
    case DType::kU8:
      return UINT8_MAX;
    case DType::kE4M3:
      return 448;
    case DType::kE5M2:
      return 57344;
    case DType::kHiFloat8:
      return 32768;
    case DType::kE2M1:
      return 6;
    case DType::kE1M2:
      return 1.75;
    default:
      return INT32_MAX;
  }
}

double leastCode(DType dtype) {
  if (dtype == DType::kU8) return 0;
  return -largestCode(dtype) - (isInteger(dtype) || dtype == DType::kI4 ? 1 : 0);
}

Value quantized(Value x, DType dtype) {
  // A cast to an integer takes NaN as 0, and one to I32 saturates.
  if (dtype == DType::kI32) return cast(round(x), dtype);
  if (dtype == DType::kE2M1 || dtype == DType::kE1M2) return x;
  const Value clamped = clamp(x, leastCode(dtype), largestCode(dtype));
  if (kFloat8.contains(dtype)) return cast(where(isNaN(x), 0, clamped), dtype);
  return cast(round(clamped), dtype == DType::kI4 ? DType::kI8 : dtype);
}

Value quantized(Value x, Value scale, Value offset, DType dtype) {
  Graph& g = *x.graph;
  if (!isHalf(x.dtype()) || (dtype != DType::kI8 && !kFloat8.contains(dtype))) {
    return quantized(offset ? wide(x) / scale + offset : wide(x) / scale, dtype);
  }
  // Adding -0 changes nothing, not even the sign of a zero.
  return g.elementwise(FOOTHILL_OP_QUANTIZE, {x, scale, offset ? offset : g.constant(-0.0, DType::kF32)}, dtype,
                       {dtype == DType::kHiFloat8 ? FOOTHILL_ROUND_AWAY : FOOTHILL_ROUND_EVEN});
}

Value packedInPairs(Value codes, DType dtype) {
  const auto half = [&](int first) {
    const Value alternate = slice(codes, -1, first, codes.extent(-1) / 2, 2);
    return dtype == DType::kI4 ? alternate : cast(alternate, dtype);
  };
  return codes.graph->elementwise(FOOTHILL_OP_PACK_INT4, {half(0), half(1)}, DType::kI8);
}

Value unpackedPairs(Value packed, DType dtype) {
  const int last = packed.rank() - 1;
  const Shape shape = spliced(packed.shape(), last, Shape{packed.extent(last) * 2 * sizeOf(packed.dtype())});
  const Value codes =
      packed.graph->node(FOOTHILL_OP_UNPACK_INT4, {packed}, dtype == DType::kI4 ? DType::kI8 : dtype, shape);
  return dtype == DType::kI4 ? codes : cast(cast(codes, DType::kF32), DType::kBF16);
}

Value packableOffset(Value offset) { return clamp(round(offset), -256, 255); }

Value packedScale(Value scale, Value offset, bool rounds) {
  constexpr int64_t kUnit = int64_t{1} << kDroppedScaleBits;
  Value bits = cast(bitcast(scale, DType::kI32), DType::kI64);
  if (rounds) bits = where(isNaN(scale), bits, bits + (kUnit / 2 - 1) + (bits >> kDroppedScaleBits & 1));
  const Value marked = (bits & (UINT32_MAX & -kUnit)) | int64_t{1} << kMarkBit;
  if (!offset) return marked;
  return marked | (cast(packableOffset(offset), DType::kI64) & ((1 << kOffsetBits) - 1)) << kOffsetBit;
}

Value scaleIn(Value packed) { return bitcast(cast(bitcast(packed, DType::kI64), DType::kI32), DType::kF32); }

Value offsetIn(Value packed) {
  const Value atTop = bitcast(packed, DType::kI64) << (64 - kOffsetBit - kOffsetBits);
  return cast(atTop >> (64 - kOffsetBits), DType::kF32);
}

}  // namespace foothill
