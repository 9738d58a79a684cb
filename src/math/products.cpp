#include "math/products.h"

#include "base/error.h"
#include "ir/layout.h"
#include "math/axis.h"
#include "math/pointwise.h"
#include "math/quantize.h"

namespace foothill {
namespace {

Value unpackedCodes(const QuantizedMatrix& weights) {
  if (weights.pairs == FOOTHILL_PAIRS_NONE) return weights.codes;
  if (weights.pairs == FOOTHILL_PAIRS_ACROSS) return unpackedPairs(weights.codes);
  return transpose(unpackedPairs(transpose(weights.codes)));
}

Value dequantized(const QuantizedMatrix& weights) {
  const Value codes = cast(unpackedCodes(weights), DType::kF32);
  const auto forEachRow = [&](Value groups) {
    if (groups.extent(-2) == 1) return wide(groups);
    const Value apart = unsqueeze(groups, -2);
    const Value repeated = broadcastTo(apart, spliced(apart.shape(), apart.rank() - 2, Shape{weights.group}));
    return wide(slice(flatten(repeated, -3, -2), -2, 0, codes.extent(-2)));
  };
  return (weights.offset ? codes + forEachRow(weights.offset) : codes) * forEachRow(weights.scale);
}

Shape shapeOfProduct(Value a, Value b) {
  Shape shape(a.shape().part(0, a.rank() - 2));
  if (a.extent(-1) != b.extent(-2) || !broadcastInto(shape, b.shape().part(0, b.rank() - 2))) {
    refuse("matrices of shapes {} and {} cannot be multiplied", a.shape(), b.shape());
  }
  shape.push(a.extent(-2));
  shape.push(b.extent(-1));
  return shape;
}

Value integerMatmul(Value a, Value b, const Scaling& s, DType result) {
  const auto formula = [&] {
    return cast(scaledSums(matmul(cast(a, DType::kI32), cast(b, DType::kI32), DType::kI32), s), result);
  };
  if (a.extent(-1) == 0) return formula();
  return composite(FOOTHILL_OP_INTEGER_MATMUL, {a, b, s.sumBias, s.columnScale, s.rowScale, s.bias},
                   {result, shapeOfProduct(a, b)}, {}, formula);
}

}  // namespace

Value matmul(Value a, Value b, DType result, Value bias) {
  const Shape shape = shapeOfProduct(a, b);
  if (a.extent(-1) == 0) return broadcastTo(bias ? cast(bias, result) : a.graph->constant(0, result), shape);
  if (result == DType::kBool) {
    constexpr DType kCount = DType::kI64;
    return cast(matmul(cast(a, kCount), cast(b, kCount), kCount, bias ? cast(bias, kCount) : bias), result);
  }
  if (a.extent(-2) == 1 && b.extent(-1) == 1 && kSingleOrHalf.contains(result)) {
    const Value dots = sum(wide(a) * wide(transpose(b)), -1);
    return cast(bias ? dots + wide(bias) : dots, result);
  }
  if (isComplex(result)) {
    const Value p = realPart(a), q = imaginaryPart(a), r = realPart(b), s = imaginaryPart(b);
    const DType part = p.dtype();
    const Value product = makeComplex(matmul(p, r, part) - matmul(q, s, part), matmul(p, s, part) + matmul(q, r, part));
    return bias ? product + bias : product;
  }
  return a.graph->node(FOOTHILL_OP_MATMUL, {a, b, bias}, result, shape);
}

Value matmul(Value x, const QuantizedMatrix& weights, DType result, Value bias) {
  const auto formula = [&] { return matmul(x, dequantized(weights), result, bias); };
  if (x.extent(-1) == 0 || weights.codes.rank() > 2 || (bias && bias.rank() > 2)) return formula();
  if (x.rank() > 2) {
    const Value rows = matmul(flatten(x, 0, -2), weights, result, bias);
    return reshape(rows, spliced(x.shape(), x.rank() - 1, Shape{weights.columns()}));
  }
  return composite(FOOTHILL_OP_QUANT_MATMUL, {x, weights.codes, weights.scale, weights.offset, bias},
                   {result, Shape{x.extent(0), weights.columns()}}, {weights.group, weights.pairs}, formula);
}

Value scaledSums(Value sums, const Scaling& scaling) {
  if (scaling.sumBias) sums = sums + cast(scaling.sumBias, sums.dtype());
  for (const Value scale : {scaling.columnScale, scaling.rowScale}) {
    if (scale) sums = cast(sums, DType::kF32) * wide(scale);
  }
  return scaling.bias ? cast(sums, DType::kF32) + wide(scaling.bias) : sums;
}

Value asFloatFactor(Value x) {
  return kSingleOrHalf.contains(x.dtype()) ? x : cast(x, sizeOf(x.dtype()) == 1 ? DType::kBF16 : DType::kF32);
}

Value scaledMatmul(Value x, const QuantizedMatrix& weights, const Scaling& scaling, DType result) {
  if (multipliesIntegers(x, weights)) return integerMatmul(x, weights.codes, scaling, result);
  if (!scaling.onlyAdds()) return cast(scaledSums(scaledMatmul(x, weights, {}, DType::kF32), scaling), result);
  if (weights.scale) return matmul(asFloatFactor(x), weights, result, scaling.bias);
  return matmul(asFloatFactor(x), asFloatFactor(weights.codes), result, scaling.bias);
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
