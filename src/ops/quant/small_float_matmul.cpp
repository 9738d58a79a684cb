// Products of 8-bit and 4-bit floats whose operands are arranged otherwise than QuantMatmulV5's.
#include <algorithm>

#include "math/quantize.h"
#include "ops/common/elements.h"
#include "ops/common/group_size.h"
#include "ops/common/scaled_blocks.h"
#include "ops/quant/calls.h"

namespace foothill::ops {
namespace {

Dims checkedOrder(IntArray order) {
  if (!std::ranges::is_permutation(order, Dims(Shape{0, 1, 2}))) {
    refuse("{} is {}, but must hold each of 0, 1 and 2 once", order.name(), order.dims());
  }
  return order.dims();
}

// An MX scale is arranged as its codes are before they are permuted.
Value loadPermutedSide(Graph& g, Input x, OptionalInput scale, Dims order, int depthAxis) {
  const Value codes = g.strided(x);
  if (!isMxScale(scale)) return permute(codes, order);
  const AxisBlocks blocks = mxBlocks(codes, static_cast<int>(order[depthAxis]));
  return permute(blocks.multiplied(codes, loadMxScales(scale, codes, blocks), DType::kBF16), order);
}

Value loadScaleOfLines(Graph& g, OptionalInput scale, int64_t count) {
  if (!scale || isMxScale(scale)) return {};
  require::shapeIs(scale, Shape{scale.count() == 1 ? 1 : count});
  return plainScale(g.strided(scale));
}

}  // namespace

extern constexpr Rules aclnnTransposeQuantBatchMatMulRules{
    kAccumulated,
    {rule::dtypes("x1 x2", kFloat8),
     rule::dtypes("x1Scale x2Scale", kPackedScales | DTypeSet{DType::kF32, DType::kE8M0}),
     rule::dtypes("out", kHalves | DTypeSet{DType::kHiFloat8}), rule::rank("x1 x2", 3), rule::absent("bias"),
     rule::length("permX1 permX2 permY", 3, 3), rule::oneOf("batchSplitFactor", {1})},
    k910B};
extern constexpr Rules aclnnTransposeQuantBatchMatMulWeightNzRules = aclnnTransposeQuantBatchMatMulRules;

void aclnnTransposeQuantBatchMatMul(Graph& g, const PermutedProduct& call) {
  if (call.dtype != static_cast<int32_t>(call.out.dtype())) {
    refuse("dtype is {}, but out has dtype {}", call.dtype, call.out.dtype());
  }
  const GroupSize sizes(call.groupSize);
  if (sizes.spansLines() || (sizes.depth != 0 && (sizes.depth != kMxBlock || !isMxScale(call.x2Scale)))) {
    refuse("groupSize is {:#x}, but the only blocks are those of MX scales, 1 by 1 by {}", call.groupSize, kMxBlock);
  }
  const Shape swapped{1, 0, 2};
  if (g.chip() != Chip::kAny &&
      (call.permX1.dims() != swapped || call.permY.dims() != swapped || call.permX2[0] != 0)) {
    refuse("permX1 and permY must be {}, and permX2 must begin with 0", swapped);
  }
  const Value left = loadPermutedSide(g, call.x1, call.x1Scale, checkedOrder(call.permX1), 2);
  const Value right = loadPermutedSide(g, call.x2, call.x2Scale, checkedOrder(call.permX2), 1);
  if (left.extent(0) != right.extent(0) || left.extent(2) != right.extent(1)) {
    refuse("x1 and x2 are permuted to {} and {}, but must agree in batch and depth", left.shape(), right.shape());
  }
  const Value ofRows = loadScaleOfLines(g, call.x1Scale, left.extent(1));
  const Scaling scaling{.columnScale = loadScaleOfLines(g, call.x2Scale, right.extent(2)),
                        .rowScale = ofRows ? unsqueeze(ofRows, 1) : ofRows};
  const DType result = call.out.dtype();
  const Value product = scaledMatmul(left, {right}, scaling, isHalf(result) ? result : DType::kF32);
  storeCodes(g, permute(isHalf(result) ? product : quantized(product, result), checkedOrder(call.permY)), call.out);
}
void aclnnTransposeQuantBatchMatMulWeightNz(Graph& g, const PermutedProduct& call) {
  aclnnTransposeQuantBatchMatMul(g, call);
}

extern constexpr Rules aclnnDualLevelQuantMatmulWeightNzRules{
    kAccumulated,
    {rule::dtypes("x1", {DType::kE2M1}), rule::dtypes("x2", {DType::kE2M1, DType::kI8, DType::kU8}),
     rule::dtypes("x1Level0Scale x2Level0Scale optionalBias", {DType::kF32}),
     rule::dtypes("x1Level1Scale x2Level1Scale", {DType::kE8M0}), rule::dtypes("out", kHalves),
     rule::rank("x1 x2 x1Level0Scale x2Level0Scale", 2), rule::oneOf("transposeX1", {0}),
     rule::range("level0GroupSize", 1), rule::oneOf("level1GroupSize", {32})},
    k910B};
void aclnnDualLevelQuantMatmulWeightNz(Graph& g, Input x1, Input x2, Input x1Level0Scale, Input x2Level0Scale,
                                       Input x1Level1Scale, Input x2Level1Scale, OptionalInput optionalBias,
                                       bool /*transposeX1*/, bool transposeX2, int64_t level0GroupSize,
                                       int64_t level1GroupSize, Output out) {
  const Value x = withBlockScales(loadCodes(g, x1), x1Level1Scale, -1, {level1GroupSize, 1});
  // torch_npu gives the bytes of x2.
  const Value codes = x2.dtype() == DType::kE2M1
                          ? loadCodes(g, x2)
                          : unpackedPairs(g.reinterpret(g.strided(x2), DType::kI8), DType::kE2M1);
  const Value given = withBlockScales(codes, x2Level1Scale, transposeX2 ? -1 : -2, {level1GroupSize, 1});
  const Value weights = transposeX2 ? transpose(given) : given;
  const Value left = withBlockScales(x, x1Level0Scale, -1, {level0GroupSize, 1});
  const Value right = withBlockScales(weights, x2Level0Scale, -2, {level0GroupSize, 1});
  require::shapeIs(out, Shape{x.extent(0), weights.extent(1)});
  if (optionalBias) require::shapeIs(optionalBias, Shape{weights.extent(1)});
  g.store(matmul(left, right, out.dtype(), optionalBias ? g.strided(optionalBias) : Value()), out);
}

}  // namespace foothill::ops
