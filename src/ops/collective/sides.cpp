#include "ops/collective/sides.h"

#include "ops/common/product_terms.h"

namespace foothill::ops {
namespace {

void requireUnscaled(const SharedProduct& call) {
  for (const Operand* scale : {&call.x1Scale, &call.x2Scale}) {
    if (*scale) refuse("{} is given, but x1 has dtype {}, which takes no scale", scale->name(), call.x1.dtype());
  }
  if (!call.antiquantScale) require::sameDType(call.x2, call.x1);
  require::sameDType(call.output, call.x1);
  require::dtypeBeside(call.bias, {call.x1.dtype(), DType::kF32}, call.x1);
}

Value timesDequantised(Value x, QuantizedMatrix weights, const SharedProduct& call, Value bias, DType result) {
  Graph& g = *x.graph;
  if (call.antiquantGroupSize != 0) weights.group = call.antiquantGroupSize;
  const int64_t groups = (x.extent(1) - 1) / weights.group + 1;
  if (call.antiquantOffset) require::sameShape(call.antiquantOffset, call.antiquantScale);
  weights.scale = loadForGroups(g, call.antiquantScale, groups, weights.columns());
  weights.offset = loadForGroups(g, call.antiquantOffset, groups, weights.columns());
  return matmul(x, weights, result, bias);
}

}  // namespace

Value loadLeftMatrix(Graph& g, const SharedProduct& call) {
  return flatten(call.transposeX1 ? transpose(g.strided(call.x1)) : g.strided(call.x1), 0, -2);
}

LeftSide loadLeftSide(Graph& g, const SharedProduct& call) {
  if (kSingleOrHalf.contains(call.x1.dtype())) {
    requireUnscaled(call);
  } else {
    requireFor("a quantised x1", call.x2Scale);
  }
  const Value codes = loadLeftMatrix(g, call);
  const Value scale = loadForRows(g, call.x1Scale, codes.extent(0));
  return {codes, scale ? broadcastTo(scale, Shape{codes.extent(0), 1}) : scale};
}

Value timesRightSide(const LeftSide& left, const SharedProduct& call, DType result) {
  Graph& g = *left.codes.graph;
  const QuantizedMatrix weights = loadWeights(g, call.x2, left.codes.extent(1), call.transposeX2);
  if (call.bias) require::shapeIs(call.bias, Shape{weights.columns()});
  const Value bias = call.bias ? g.strided(call.bias) : Value();
  if (call.antiquantScale) return timesDequantised(left.codes, weights, call, bias, result);
  if (!call.x2Scale) return matmul(left.codes, weights.codes, result, bias);

  const bool ofIntegers = left.codes.dtype() == DType::kI8;
  if (ofIntegers != (call.x2.dtype() == DType::kI8) || kSingleOrHalf.contains(call.x2.dtype())) {
    refuse("x2 has dtype {}, which does not go with the {} codes of x1", call.x2.dtype(), left.codes.dtype());
  }
  require::dtypeBeside(call.bias, {ofIntegers ? DType::kI32 : DType::kF32}, call.x2);
  Scaling scaling = scalingOf(loadForColumns(g, call.x2Scale, weights.columns()), {}, left.scale, {});
  scaling.sumBias = bias;
  return scaledMatmul(left.codes, weights, scaling, result);
}

}  // namespace foothill::ops
