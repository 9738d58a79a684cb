// Products with a transpose, an activation or an accumulation around them.
#include <string_view>

#include "math/axis.h"
#include "math/indexed.h"
#include "math/routing.h"
#include "ops/matmul/factors.h"
#include "ops/matmul/grouped.h"

namespace foothill::ops {
namespace {

constexpr Rules kFusedFactors{
    kAccumulated, {rule::dtypes("x1", kSingleOrHalf), rule::sameDType("x1 x2"), rule::range("cubeMathType", -1, 4)}};

Value loadPermuted(Graph& g, Input x, IntArray perm, const Shape& swapped, int8_t cubeMathType) {
  if (perm.dims() != Shape{0, 1, 2} && perm.dims() != swapped) {
    refuse("{} is {}, but must be [0, 1, 2] or {}", perm.name(), perm.dims(), Dims(swapped));
  }
  return permute(roundedForCube(g.strided(x), cubeMathType), perm.dims());
}

}  // namespace

extern constexpr Rules aclnnTransposeBatchMatMulRules{
    kAccumulated,
    {rule::like(kFusedFactors), rule::dtypes("scale", kPackedScales),
     rule::dtypes("out", kSingleOrHalf | DTypeSet{DType::kI8}), rule::absent("bias"), rule::rank("x1 x2", 3),
     rule::length("permX1 permX2 permY", 3, 3), rule::range("batchSplitFactor", 1),
     rule::extent("x2", 0, 1, 65535).on(k910B), rule::extent("x2", 1, 16, 65520, 16).on(k910B),
     rule::extent("x2", 2, 16, 65520, 16).on(k910B)}};
void aclnnTransposeBatchMatMul(Graph& g, Input x1, Input x2, OptionalInput /*bias*/, OptionalInput scale,
                               IntArray permX1, IntArray permX2, IntArray permY, int8_t cubeMathType,
                               int32_t batchSplitFactor, Output out) {
  const Value left = loadPermuted(g, x1, permX1, {1, 0, 2}, cubeMathType);
  const Value right = loadPermuted(g, x2, permX2, {0, 2, 1}, cubeMathType);
  if (permY.dims() != Shape{1, 0, 2}) refuse("permY is {}, but must be [1, 0, 2]", permY.dims());
  if (left.extent(0) != right.extent(0) || left.extent(2) != right.extent(1)) {
    refuse("x1 and x2 have shapes {} and {} once permuted, but must be [B, M, K] and [B, K, N]", left.shape(),
           right.shape());
  }
  if (!scale) require::dtypeBeside(out, kSingleOrHalf, x1);
  Value product = transpose(matmul(left, right, scale ? DType::kF32 : out.dtype()), 0, 1);
  if (scale || batchSplitFactor > 1) product = flatten(product, 1, 2);
  const int64_t width = product.extent(1);
  if (scale) {
    require::within("batchSplitFactor", batchSplitFactor, 1, 1);
    require::shapeIs(scale, Shape{width});
    product = unsqueeze(scaledSums(product, scalingOf(g.load(scale), {}, {}, {})), 1);
  } else if (batchSplitFactor > 1) {
    if (width % batchSplitFactor != 0) refuse("batchSplitFactor is {}, but must divide {}", batchSplitFactor, width);
    product = transpose(splitAxis(product, 1, Shape{batchSplitFactor, width / batchSplitFactor}), 0, 1);
  }
  require::shapeIs(out, product.shape());
  storeProduct(product, g.target(out));
}

extern constexpr Rules aclnnTransposeBatchMatMulWeightNzRules = aclnnTransposeBatchMatMulRules;
void aclnnTransposeBatchMatMulWeightNz(Graph& g, Input x1, Input x2, OptionalInput bias, OptionalInput scale,
                                       IntArray permX1, IntArray permX2, IntArray permY, int8_t cubeMathType,
                                       int32_t batchSplitFactor, Output out) {
  aclnnTransposeBatchMatMul(g, x1, x2, bias, scale, permX1, permX2, permY, cubeMathType, batchSplitFactor, out);
}

extern constexpr Rules aclnnFusedMatmulRules{
    kAccumulated,
    {rule::like(kFusedFactors), rule::dtypes("bias x3 y", kSingleOrHalf), rule::ranks("x1 x2", 2, kMaxRank),
     rule::words("fusedOpType", "add mul relu gelu_erf gelu_tanh 16cast32")}};
void aclnnFusedMatmul(Graph& g, Input x1, Input x2, OptionalInput bias, OptionalInput x3, OptionalText fusedOpType,
                      int8_t cubeMathType, Output y) {
  const std::string_view then = fusedOpType != nullptr ? fusedOpType : "";
  if ((then == "add" || then == "mul") != static_cast<bool>(x3)) {
    refuse("fusedOpType is {}, but x3 must be given for add and mul, and for no other", quoted(then));
  }
  require::dtypeBeside(y, DTypeSet{then == "16cast32" ? DType::kF32 : x1.dtype()}, x1);
  const Factors factors(g, x1, x2, cubeMathType);
  require::shapeIs(y, factors.shape());
  for (const Operand* term : {&bias, &x3}) {
    if (*term) require::broadcastable(*term, y.shape());
  }
  Value result = factors.unroundedProduct(bias ? g.load(bias) : Value());
  if (x3) result = then == "add" ? result + g.loadWide(x3) : result * g.loadWide(x3);
  if (then == "relu") result = relu(result);
  if (then == "gelu_erf") result = gelu(result);
  if (then == "gelu_tanh") result = geluTanh(result);
  g.store(result, y);
}

extern constexpr Rules aclnnGroupedMatmulAddV2Rules{
    kAccumulated,
    {rule::dtypes("x", kSingleOrHalf), rule::sameDType("x weight"), rule::dtypes("groupList", DTypeSet{DType::kI64}),
     rule::dtypes("yRef", DTypeSet{DType::kF32}), rule::rank("x weight", 2), rule::rank("groupList", 1),
     rule::notEmpty("groupList"), rule::oneOf("groupType", {kAlongDepth}),
     rule::oneOf("groupListType", {kEnds, kSizes})}};
void aclnnGroupedMatmulAddV2(Graph& g, Input x, Input weight, Input groupList, Output yRef, bool transposeX,
                             bool transposeWeight, int64_t /*groupType*/, int64_t groupListType) {
  const Value left = transposeX ? transpose(g.strided(x)) : g.strided(x);
  const Value right = loadWeights(g, weight, left.extent(1), transposeWeight).codes;
  const Value list = g.load(groupList);
  const Value ends = groupListType == kSizes ? scan(FOOTHILL_REDUCTION_SUM, list, 0) : list;
  Value products = matmulByDepth(left, right, ends, DType::kF32);
  if (yRef.rank() == 2) products = flatten(products, 0, 1);
  require::shapeIs(yRef, products.shape());
  g.store(g.load(yRef) + products, yRef);
}

extern constexpr Rules aclnnGroupedMatmulAddRules = aclnnGroupedMatmulAddV2Rules;
void aclnnGroupedMatmulAdd(Graph& g, Input x, Input weight, Input groupList, Output yRef, bool transposeX,
                           bool transposeWeight, int64_t groupType) {
  aclnnGroupedMatmulAddV2(g, x, weight, groupList, yRef, transposeX, transposeWeight, groupType, kEnds);
}

extern constexpr Rules aclnnAddLoraRules{
    kAccumulated,
    {rule::dtypes("y", {.any = kSingleOrHalf, .chips = DTypeSet{DType::kF16}}),
     rule::sameDType("y x weightB weightA out"), rule::dtypes("indices", DTypeSet{DType::kI32}), rule::rank("y x", 2),
     rule::rank("weightB weightA", 4), rule::notEmpty("weightB"), rule::extent("x", 1, 16, kNoLimit, 16).on(kChips),
     rule::extent("weightB", 2, 16, kNoLimit, 16).on(kChips), rule::extent("weightA", 2, 16, 128, 16).on(kChips)}};
void aclnnAddLora(Graph& g, Output y, Input x, Input weightB, Input indices, OptionalInput weightA, int64_t layerIdx,
                  double scale, int64_t yOffset, int64_t ySliceSize, Output out) {
  const int64_t rows = y.shape()[0];
  const Dims stack = weightB.shape();
  require::sameShape(out, y);
  require::shapeIs(indices, Shape{rows});
  require::shapeIs(x, Shape{rows, weightA ? x.shape()[1] : stack[3]});
  if (weightA) require::shapeIs(weightA, Shape{stack[0], stack[1], stack[3], x.shape()[1]});
  const Value before = g.loadWide(y);
  const Value second = g.strided(weightB);
  require::within("layerIdx", layerIdx, 0, stack[1] - 1);
  if (ySliceSize != stack[2] || ySliceSize > y.shape()[1]) {
    refuse("ySliceSize is {}, but must be {} as in weightB, and fit in y of shape {}", ySliceSize, stack[2], y.shape());
  }
  require::within("yOffset", yOffset, 0, y.shape()[1] - ySliceSize);

  // The rows of one adapter are brought together, so that its weights are read once.
  const Value given = g.load(indices, DType::kI64);
  const Routes routes = routesTo(where(given < 0, kNowhere, checkedIndex(maximum(given, 0), stack[0])), 0, stack[0]);
  const auto through = [&](Value factor, Value weights) {
    return matmulByRows(factor, routes.ends, {}, {{transpose(pick(weights, 1, layerIdx))}}, {}, DType::kF32);
  };
  Value sorted = selectAlong(g.load(x), 0, routes.order);
  if (weightA) sorted = through(sorted, g.strided(weightA));
  const Value change = rowsOrZeros(through(sorted, second), routes.rowOfChoice) * scale;
  const int64_t end = yOffset + ySliceSize;
  const Value after = concat({slice(before, 1, 0, yOffset), slice(before, 1, yOffset, ySliceSize) + change,
                              slice(before, 1, end, y.shape()[1] - end)},
                             1);
  g.store(after, y);
  g.store(after, out);
}

}  // namespace foothill::ops
