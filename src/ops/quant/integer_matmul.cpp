// Products of two quantised sides, and the packed scales that they take.
#include <string_view>

#include "math/axis.h"
#include "math/quantize.h"
#include "ops/common/group_size.h"
#include "ops/common/product_terms.h"
#include "ops/common/scaled_blocks.h"
#include "ops/quant/calls.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kIntegerSides = kFourBitCodes | DTypeSet{DType::kI8};

// A 910B's combinations of dtypes.
void requireCombinationOf910B(const IntegerProduct& call, bool hasZeroPoints) {
  using enum DType;
  const DType out = call.out.dtype();
  require::shortInnerAxis(call.x1);
  require::shortInnerAxis(call.x2);
  if (call.x1.dtype() != kI8) require::sameDType(call.x2, call.x1);
  if (call.x2.dtype() != kI8) require::dtypeBeside(call.out, kHalves, call.x2);
  if (isShifted(call.x1, call.x2)) return;
  if (call.x1Scale) require::dtypeBeside(call.out, kHalves, call.x1Scale);
  if (call.x2Offset && !hasZeroPoints) require::dtypeBeside(call.out, {kI8}, call.x2Offset);
  const DTypeSet packed = call.x1Scale ? DTypeSet{} : kPackedScales;
  require::dtypeBeside(call.x2Scale, DTypeSet{kF32} | (out == kBF16 || out == kI32 ? DTypeSet{kBF16} : packed),
                       call.out);
  if (out != kBF16 && !call.x1Scale) require::dtypeBeside(call.bias, {kI32}, call.out);
}

// How many rows of x2 share a scale. groupSize has that in its lowest 16 bits, where 0 leaves it to the scale's shape.
int64_t depthOfGroup(const IntegerProduct& call, int64_t depth) {
  const int64_t groups = call.x2Scale.rank() == 2 ? call.x2Scale.shape()[0] : 1;
  const GroupSize sizes(call.groupSize);
  const int64_t given = sizes.depth;
  if (sizes.spansLines()) {
    refuse("groupSize is {:#x}, but x2Scale has shape {}, which is not for blocks", call.groupSize,
           call.x2Scale.shape());
  }
  const int64_t group = given != 0 ? given : depth / groups;
  if (group == 0 || (given == 0 && depth % groups != 0) || (depth - 1) / group + 1 != groups) {
    refuse("x2Scale has shape {}, but must have a row for each group of the {} terms, and groupSize is {:#x}",
           call.x2Scale.shape(), depth, call.groupSize);
  }
  return group;
}

Value loadProductBias(Graph& g, Input bias, Dims result) {
  if (!bias) return {};
  const int64_t columns = result[result.size() - 1];
  require::shapeIs(bias, bias.rank() == 3 && result.size() == 3 ? Shape{result[0], 1, columns} : Shape{columns});
  return g.strided(bias);
}

// Whether the scales must go into the sides before those are multiplied.
bool scalesBlocks(const IntegerProduct& call, int64_t rows, int64_t columns) {
  const auto isForLines = [](Input scale, Dims lines) {
    return !scale || (!isMxScale(scale) && (scale.rank() == 1 || broadcastsTo(scale.shape(), lines)));
  };
  if (!isForLines(call.x1Scale, Shape{rows, 1})) return true;
  if (call.x2Scale.rank() == 1) return isMxScale(call.x2Scale);
  const int64_t groups = kFloatCodes.contains(call.x1.dtype()) ? 1 : call.x2Scale.shape()[0];
  return GroupSize(call.groupSize).spansLines() || !isForLines(call.x2Scale, Shape{groups, columns});
}

Value productOfBlocks(const IntegerProduct& call, Value x, Value weights, Value bias, DType result) {
  Graph& g = *x.graph;
  if (kFourBitCodes.contains(call.x2.dtype()) || call.x2Offset || g.chip() == Chip::k910B || result == DType::kI32) {
    refuse("x1Scale or x2Scale has a shape for blocks, which exclude 4-bit integers, x2Offset, INT32 sums and a 910B");
  }
  require::dtypeBeside(call.bias, kSingleOrHalf, call.x2Scale);
  const auto isForBlocks = [](Input scale) { return scale && (isMxScale(scale) || scale.rank() > 1); };
  const auto scaled = [&](Value side, Input scale, bool transposed, int depthAxis, const BlockExtents& extents) {
    return isForBlocks(scale) ? withBlockScales(side, scale, depthAxis, extents, transposed) : side;
  };
  const GroupSize sizes(call.groupSize);
  const Value left = scaled(x, call.x1Scale, call.transposeX1, -1, {sizes.depth, sizes.rows});
  const Value right = scaled(weights, call.x2Scale, call.transposeX2, -2, {sizes.depth, sizes.columns});
  Scaling scaling{.bias = bias};
  if (!isForBlocks(call.x1Scale)) scaling.rowScale = loadForRows(g, call.x1Scale, x.extent(-2));
  for (const Operand* scale : {&call.x2Scale, &call.yScale}) {
    if (!*scale || (scale == &call.x2Scale && isForBlocks(*scale))) continue;
    const Value factors = wide(plainScale(loadForColumns(g, *scale, weights.extent(-1))));
    scaling.columnScale = scaling.columnScale ? scaling.columnScale * factors : factors;
  }
  return scaledMatmul(left, {right}, scaling, result);
}

// It has the shape of call.out.
Value quantisedProduct(Graph& g, const IntegerProduct& call, DType result) {
  const bool hasZeroPoints = call.x2Offset && call.x2Offset.dtype() == DType::kF16;
  if (g.chip() == Chip::k910B) requireCombinationOf910B(call, hasZeroPoints);
  require::dtypeBeside(call.x2, kFloatCodes.contains(call.x1.dtype()) ? kFloatWeightCodes : kIntegerSides, call.x1);

  const bool shifted = isShifted(call.x1, call.x2);
  if (shifted != (call.yOffset && !call.yOffset.empty())) {
    refuse("yOffset must be given for INT8 times 4-bit weights, as 8 times each column's sum, and for nothing else");
  }
  if (shifted) require::dtypeBeside(call.yOffset, {DType::kF32}, call.x2);

  const Value given = loadActivations(g, call.x1, call.x2);
  const Value x = call.transposeX1 ? transpose(given) : given;
  QuantizedMatrix weights = loadWeightCodes(g, call.x2, x.extent(-1), call.transposeX2);
  Shape shape(x.shape().part(0, x.rank() - 2));
  if (!broadcastInto(shape, call.x2.shape().part(0, call.x2.rank() - 2))) {
    refuse("x1 has shape {} and x2 has shape {}, but their leading axes must broadcast", call.x1.shape(),
           call.x2.shape());
  }
  shape.push(x.extent(-2));
  shape.push(weights.columns());
  require::shapeIs(call.out, shape);

  const Value bias = loadProductBias(g, call.bias, shape);
  if (scalesBlocks(call, x.extent(-2), weights.columns())) return productOfBlocks(call, x, weights.codes, bias, result);
  if (call.yScale && !call.yScale.empty()) refuse("yScale is given, but it needs an x2Scale for blocks");
  const Value rowScale = loadForRows(g, call.x1Scale, x.extent(-2));
  const int64_t group = depthOfGroup(call, x.extent(-1));
  Scaling scaling;
  if (shifted || hasZeroPoints || group < x.extent(-1)) {
    if (kFloatCodes.contains(call.x1.dtype()))
      refuse("x2Scale or x2Offset is for groups of rows, but x2 is not of integers");
    const bool oneGroup = call.x2Scale.rank() == 1 && !hasZeroPoints;
    require::shapeIs(call.x2Scale,
                     oneGroup ? Shape{weights.columns()} : Shape{call.x2Scale.shape()[0], weights.columns()});
    require::dtypeBeside(call.x2Offset, {DType::kF16}, call.x2Scale);
    require::dtypeBeside(call.bias, kSingleOrHalf, call.x2Scale);
    if (hasZeroPoints) require::sameShape(call.x2Offset, call.x2Scale);
    const Value scales = plainScale(g.strided(call.x2Scale));
    weights.scale = oneGroup ? unsqueeze(scales, 0) : scales;
    weights.offset = hasZeroPoints ? -g.load(call.x2Offset) : Value();
    weights.group = group;
    scaling = {shifted ? loadForColumns(g, call.yOffset, weights.columns()) : Value(), {}, rowScale, bias};
  } else {
    scaling = scalingOf(loadForColumns(g, call.x2Scale, weights.columns()),
                        loadForColumns(g, call.x2Offset, weights.columns()), rowScale, bias);
  }
  if (call.out.dtype() == DType::kI32) {
    if (!multipliesIntegers(x, weights) || call.x1Scale || call.x2Offset || (bias && !scaling.sumBias)) {
      refuse("out has dtype INT32, which takes only the sums of INT8 weights and an INT32 bias");
    }
    scaling = {.sumBias = scaling.sumBias};
  }
  return scaledMatmul(x, weights, scaling, result);
}

void storeIntegerProduct(Graph& g, const IntegerProduct& call) {
  const Value product = quantisedProduct(g, call, productTypeFor(call.out));
  storeProduct(product, g.target(call.out));
}

constexpr DTypeSet kColumnScales = kPackedScales | DTypeSet{DType::kF32, DType::kBF16};
constexpr DTypeSet kMxScales{DType::kE8M0};
constexpr DTypeSet kScaledResults = kHalves | DTypeSet{DType::kI8, DType::kI32};

}  // namespace

// torch_npu leaves yOffset out as an empty tensor with the dtype of out.
extern constexpr Rules aclnnQuantMatmulV5Rules{
    kAccumulated,
    {rule::dtypes("x1", {.any = kIntegerSides | kFloatCodes, .ascend910B = kIntegerSides}),
     rule::dtypes("x2", {.any = kIntegerSides | kFloatWeightCodes, .ascend910B = kIntegerSides}),
     rule::dtypes("x1Scale", {.any = kSingleOrHalf | kMxScales,
                              .ascend910B = {DType::kF32},
                              .ascend950 = kMxScales | DTypeSet{DType::kF32}}),
     rule::dtypes("x2Scale", {.any = kSingleOrHalf | kPackedScales | kMxScales,
                              .ascend910B = kColumnScales,
                              .ascend950 = kColumnScales | kMxScales}),
     rule::dtypes("yScale", kPackedScales | DTypeSet{DType::kF32}), rule::absent("yScale").on(k910B),
     rule::dtypes("yOffset", kScaledResults | DTypeSet{DType::kF32}),
     rule::dtypes("x2Offset", {DType::kF32, DType::kF16}), rule::dtypes("bias", kSingleOrHalf | DTypeSet{DType::kI32}),
     rule::dtypes("out", {.any = kScaledResults | DTypeSet{DType::kF32}, .ascend910B = kScaledResults}),
     rule::ranks("x1 x2", 2, 6), rule::ranks("x2Scale", 1, 7), rule::ranks("x2Scale", 1, 2).on(k910B),
     rule::notEmpty("x2 x2Scale"), rule::notEmpty("x1").on(k910B), rule::absent("x1Offset")}};
extern constexpr Rules aclnnQuantMatmulWeightNzRules = aclnnQuantMatmulV5Rules;

void aclnnQuantMatmulV5(Graph& g, const IntegerProduct& call) { storeIntegerProduct(g, call); }
void aclnnQuantMatmulWeightNz(Graph& g, const IntegerProduct& call) { storeIntegerProduct(g, call); }

extern constexpr Rules aclnnFusedQuantMatmulRules{
    kAccumulated,
    {rule::dtypes("x1 x2", kIntegerSides), rule::sameDType("x1 x2"), rule::dtypes("x1Scale", {DType::kF32}),
     rule::dtypes("x2Scale", {DType::kF32, DType::kBF16}), rule::dtypes("bias", kSingleOrHalf | DTypeSet{DType::kI32}),
     rule::dtypes("out", kHalves), rule::ranks("x1 x2", 2, 6), rule::rank("x1Scale x2Scale", 1),
     rule::notEmpty("x2 x2Scale"), rule::absent("yScale x1Offset x2Offset yOffset x3"),
     rule::words("fusedOpType", "gelu_erf gelu_tanh")}};
extern constexpr Rules aclnnFusedQuantMatmulWeightNzRules = aclnnFusedQuantMatmulRules;

void aclnnFusedQuantMatmul(Graph& g, const IntegerProduct& call) {
  const std::string_view form = call.fusedOpType != nullptr ? call.fusedOpType : "";
  if (form.empty()) refuse("fusedOpType is empty, but must name an activation");
  const Value product = quantisedProduct(g, call, DType::kF32);
  g.store(form == "gelu_tanh" ? geluTanh(product) : gelu(product), call.out);
}
void aclnnFusedQuantMatmulWeightNz(Graph& g, const IntegerProduct& call) { aclnnFusedQuantMatmul(g, call); }

extern constexpr Rules aclnnQuantBatchMatmulInplaceAddRules{
    kAccumulated,
    {rule::dtypes("x1 x2", kFloat8), rule::dtypes("x1Scale x2Scale", kMxScales | DTypeSet{DType::kF32}),
     rule::dtypes("yRef", {DType::kF32}), rule::rank("x1 x2", 2), rule::ranks("x2Scale", 1, 3),
     rule::notEmpty("x2 x2Scale")},
    k910B};
void aclnnQuantBatchMatmulInplaceAdd(Graph& g, const IntegerProduct& call) {
  const Value product = quantisedProduct(g, call, DType::kF32);
  g.store(g.load(call.out) + product, call.out);
}

extern constexpr Rules aclnnQuantMatmulReduceSumWeightNzRules{
    kAccumulated,
    {rule::dtypes("x1 x2", {DType::kI8}), rule::dtypes("x1Scale", {DType::kF32}),
     rule::dtypes("x2Scale out", {.any = kSingleOrHalf, .chips = {DType::kBF16}}), rule::rank("x1 x2", 3),
     rule::rank("x2Scale", 1), rule::absent("yScale x1Offset x2Offset yOffset bias"), rule::length("dims", 0, 1),
     rule::range("groupSize", -1, 0)}};
void aclnnQuantMatmulReduceSumWeightNz(Graph& g, const IntegerProduct& call) {
  const Value x = call.transposeX1 ? transpose(g.strided(call.x1)) : g.strided(call.x1);
  const QuantizedMatrix weights = loadWeights(g, call.x2, x.extent(2), call.transposeX2);
  if (weights.codes.extent(0) != x.extent(0)) {
    refuse("x1 has shape {} and x2 has shape {}, but their batches must be equal", call.x1.shape(), call.x2.shape());
  }
  Scaling scaling{.columnScale = loadForColumns(g, call.x2Scale, weights.columns())};
  if (call.x1Scale) {
    require::shapeIs(call.x1Scale, x.shape().part(0, 2));
    scaling.rowScale = unsqueeze(g.strided(call.x1Scale), 2);
  }
  const Value total = sum(scaledMatmul(x, weights, scaling, DType::kF32), 0);
  const Value result = call.keepDims ? total : pick(total, 0, 0);
  require::shapeIs(call.out, result.shape());
  g.store(result, call.out);
}

extern constexpr Rules aclnnTransQuantParamV2Rules{
    kExact,
    {rule::dtypes("scale offset", {DType::kF32}), rule::dtypes("out", kPackedScales), rule::ranks("scale offset", 1, 2),
     rule::notEmpty("scale offset").on(kChips)}};
extern constexpr Rules aclnnTransQuantParamV3Rules{
    kExact, {rule::like(aclnnTransQuantParamV2Rules), rule::range("roundMode", 0, 1)}};

void aclnnTransQuantParamV3(Graph& g, Input scale, OptionalInput offset, int64_t roundMode, Output out) {
  const Value offsets = offset ? g.load(offset) : Value();
  const bool spreads = offset && scale.shape() == Shape{1};
  if (offset && !spreads) require::broadcastable(offset, scale.shape());
  require::shapeIs(out, spreads ? offset.shape() : scale.shape());
  g.store(bitcast(packedScale(g.load(scale), offsets, roundMode == 1), out.dtype()), out);
}

void aclnnTransQuantParamV2(Graph& g, Input scale, OptionalInput offset, Output out) {
  aclnnTransQuantParamV3(g, scale, offset, 0, out);
}

}  // namespace foothill::ops
