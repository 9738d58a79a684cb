#include "ops/collective/sides.h"

#include "ops/common/group_size.h"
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
  return scaledMatmul(x, readyToMultiply(weights), {.bias = bias}, result);
}

// Rather than for whole rows or columns, as a scale of the shape `lines` is.
bool isForBlocks(const SharedProduct& call, OptionalInput scale, Dims lines) {
  if (!scale) return false;
  if (!isMxScale(scale) && (scale.rank() < 2 || (call.groupSize == 0 && broadcastsTo(scale.shape(), lines)))) {
    return false;
  }
  require::dtypeBeside(call.x1, isMxScale(scale) ? kMxCodes : kFloat8, scale);
  return true;
}

Value loadGivenLeft(Graph& g, const SharedProduct& call) {
  return call.transposeX1 ? transpose(loadCodes(g, call.x1)) : loadCodes(g, call.x1);
}

}  // namespace

void requireScaleMode(const char* name, int64_t mode, OptionalInput scale) {
  if (mode == kUnscaled) return;
  if (mode != kDynamicPerRow) requireFor(name, scale);
  if (scale && isMxScale(scale) != (mode == kMx)) {
    refuse("{} is {}, which does not go with the dtype of {}, {}", name, mode, scale.name(), scale.dtype());
  }
}

void storeReceived(Value codes, OptionalOutput out) {
  if (out && out.shape() != Shape{0}) storeCodes(*codes.graph, codes, out);
}

Value loadLeftMatrix(Graph& g, const SharedProduct& call) { return flatten(loadGivenLeft(g, call), 0, -2); }

LeftSide loadLeftSide(Graph& g, const SharedProduct& call) {
  if (kSingleOrHalf.contains(call.x1.dtype())) {
    requireUnscaled(call);
  } else {
    requireFor("a quantised x1", call.x2Scale);
  }
  const Value codes = loadLeftMatrix(g, call);
  const Shape lines{codes.extent(0), 1};
  if (!isForBlocks(call, call.x1Scale, lines)) {
    const Value scale = loadForRows(g, call.x1Scale, lines[0]);
    return {codes, scale ? broadcastTo(scale, lines) : scale};
  }
  const GroupSize sizes(call.groupSize);
  const bool keepsBatch = call.x1Scale.rank() - (isMxScale(call.x1Scale) ? 1 : 0) > 2;
  const Value values = withBlockScales(keepsBatch ? loadGivenLeft(g, call) : codes, call.x1Scale, -1,
                                       {sizes.depth, sizes.rows}, call.transposeX1);
  return {codes, {}, flatten(values, 0, -2)};
}

Value timesRightSide(const LeftSide& left, const SharedProduct& call, DType result) {
  Graph& g = *left.codes.graph;
  const Value x = left.values ? left.values : left.codes;
  QuantizedMatrix weights = loadWeights(g, call.x2, x.extent(1), call.transposeX2);
  const int64_t columns = weights.columns();
  if (call.bias) require::shapeIs(call.bias, Shape{columns});
  const Value bias = call.bias ? g.strided(call.bias) : Value();
  const bool inBlocks = isForBlocks(call, call.x2Scale, Shape{1, columns});
  if (call.groupSize != 0 && !inBlocks && !left.values) {
    refuse("groupSize is {:#x}, but no scale is for blocks", call.groupSize);
  }
  if (call.antiquantScale) return timesDequantised(x, weights, call, bias, result);
  if (!call.x2Scale) return matmul(x, weights.codes, result, bias);

  const bool ofIntegers = left.codes.dtype() == DType::kI8;
  if (ofIntegers ? call.x2.dtype() != DType::kI8 : !kFloatCodes.contains(call.x2.dtype())) {
    refuse("x2 has dtype {}, which does not go with the codes of x1", call.x2.dtype());
  }
  require::dtypeBeside(call.bias, {ofIntegers ? DType::kI32 : DType::kF32}, call.x2);
  if (inBlocks) {
    const GroupSize sizes(call.groupSize);
    weights = {withBlockScales(weights.codes, call.x2Scale, -2, {sizes.depth, sizes.columns}, call.transposeX2)};
  }
  Scaling scaling = scalingOf(inBlocks ? Value() : loadForColumns(g, call.x2Scale, columns), {}, left.scale, {});
  if (!inBlocks && !left.values) {
    scaling.sumBias = bias;
  } else if (bias) {
    scaling.bias = scaling.bias ? scaling.bias + bias : bias;
  }
  return scaledMatmul(x, weights, scaling, result);
}

}  // namespace foothill::ops
