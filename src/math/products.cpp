#include "math/products.h"

#include "base/error.h"
#include "ir/layout.h"
#include "math/pointwise.h"

namespace foothill {
namespace {

Value unpackedCodes(const QuantizedMatrix& weights) {
  if (weights.pairs == FOOTHILL_PAIRS_NONE) return weights.codes;
  const bool down = weights.pairs == FOOTHILL_PAIRS_DOWN;
  const Value bytes = down ? transpose(weights.codes) : weights.codes;
  const Value codes =
      bytes.graph->node(FOOTHILL_OP_UNPACK_INT4, {bytes}, DType::kI8, Shape{bytes.extent(0), 2 * bytes.extent(1)});
  return down ? transpose(codes) : codes;
}

Value dequantized(const QuantizedMatrix& weights) {
  const Value codes = cast(unpackedCodes(weights), DType::kF32);
  const auto forEachRow = [&](Value groups) {
    if (groups.extent(0) == 1) return wide(groups);
    const Value repeated = broadcastTo(unsqueeze(groups, 1), Shape{groups.extent(0), weights.group, groups.extent(1)});
    return wide(slice(flatten(repeated, 0, 1), 0, 0, codes.extent(0)));
  };
  return (weights.offset ? codes + forEachRow(weights.offset) : codes) * forEachRow(weights.scale);
}

}  // namespace

Value matmul(Value a, Value b, DType result, Value bias) {
  Shape shape(a.shape().part(0, a.rank() - 2));
  if (a.extent(-1) != b.extent(-2) || !broadcastInto(shape, b.shape().part(0, b.rank() - 2))) {
    refuse("matrices of shapes {} and {} cannot be multiplied", a.shape(), b.shape());
  }
  shape.push(a.extent(-2));
  shape.push(b.extent(-1));
  if (a.extent(-1) == 0) return broadcastTo(bias ? cast(bias, result) : a.graph->constant(0, result), shape);
  if (result == DType::kBool) {
    constexpr DType kCount = DType::kI64;
    return cast(matmul(cast(a, kCount), cast(b, kCount), kCount, bias ? cast(bias, kCount) : bias), result);
  }
  return a.graph->node(FOOTHILL_OP_MATMUL, {a, b, bias}, result, shape);
}

Value matmul(Value x, const QuantizedMatrix& weights, DType result, Value bias) {
  const auto formula = [&] { return matmul(x, dequantized(weights), result, bias); };
  if (x.extent(1) == 0) return formula();
  const int64_t columns = weights.codes.extent(1) * (weights.pairs == FOOTHILL_PAIRS_ACROSS ? 2 : 1);
  return composite(FOOTHILL_OP_QUANT_MATMUL, {x, weights.codes, weights.scale, weights.offset, bias},
                   {result, Shape{x.extent(0), columns}}, {weights.group, weights.pairs}, formula);
}

Value roundedForCube(Value x, int8_t cubeMathType) {
  const Chip chip = x.graph->chip();
  if (chip == Chip::kAny || x.dtype() != DType::kF32) return x;
  if (cubeMathType == 2) return cast(x, DType::kF16);
  if (cubeMathType != 1 && cubeMathType != 3) return x;
  // HF32 keeps 11 bits of the fraction on a 910B and 10 on a 950, and ties go away from zero.
  const int32_t unit = 1 << (chip == Chip::k910B ? 12 : 13);
  return where(isNaN(x), x, bitcast((bitcast(x, DType::kI32) + unit / 2) & -unit, DType::kF32));
}

}  // namespace foothill
