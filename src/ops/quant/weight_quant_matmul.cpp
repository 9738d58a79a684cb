#include "ops/common/codes.h"
#include "ops/quant/calls.h"

namespace foothill::ops {
namespace {

constexpr int64_t kLongestAxisOn910B = 65535;

// As [groups, columns], where either may be 1. Scales are read in place, so their storage shapes are not examined.
Value loadForGroups(Graph& g, Input x, int64_t groups, int64_t columns) {
  if (!x) return {};
  const Value values = x.rank() == 1 ? unsqueeze(g.strided(x), 0) : g.strided(x);
  if (groups > 1 || values.count() != 1) {
    require::shapeIs(x, x.rank() == 1 && groups == 1 ? Shape{columns} : Shape{groups, columns});
  }
  return values;
}

bool suitsPackedScaleOn910B(const WeightQuantProduct& call) {
  const Dims shape = call.weight.shape();
  return call.weight.dtype() == DType::kI8 && !liesTransposed(call.x) && call.x.shape()[0] <= 96 &&
         shape[0] % 64 == 0 && shape[1] % 64 == 0 && call.antiquantGroupSize == 0 && !call.quantScale;
}

void checkWeightQuantTypes(Chip chip, const WeightQuantProduct& call) {
  const DType x = call.x.dtype();
  if (call.quantOffset && !call.quantScale) refuse("{} is given, but it needs a quantScale", call.quantOffset.name());
  require::dtypeBeside(call.y, {call.quantScale ? DType::kI8 : x}, call.quantScale ? call.quantScale : call.x);
  const bool packed = kPackedScales.contains(call.antiquantScale.dtype());
  require::dtypeBeside(call.antiquantOffset, packed ? DTypeSet{DType::kI32} : kSingleOrHalf, call.antiquantScale);
  if (chip == Chip::kAny) return;
  require::dtypeBeside(call.antiquantScale, DTypeSet{x} | (x == DType::kF16 ? kPackedScales : DTypeSet{}), call.x);
  if (chip != Chip::k910B) return;
  if (!packed) require::dtypeBeside(call.antiquantOffset, {x}, call.x);
  require::dtypeBeside(call.bias, {x == DType::kF16 ? x : DType::kF32}, call.x);
  require::shortInnerAxis(call.x);
  if (packed && !suitsPackedScaleOn910B(call)) {
    refuse(
        "a packed antiquantScale needs up to 96 rows of a plain x, an INT8 weight whose extents are "
        "multiples of 64, no groups and no quantScale");
  }
}

void storeWeightQuantProduct(Graph& g, const WeightQuantProduct& call) {
  checkWeightQuantTypes(g.chip(), call);
  if (call.antiquantGroupSize % 32 != 0) {
    refuse("antiquantGroupSize is {}, but must be 0 or a positive multiple of 32", call.antiquantGroupSize);
  }

  const Value x = g.strided(call.x);
  QuantizedMatrix weights = loadWeights(g, call.weight, x.extent(1));
  const int64_t columns = weights.columns();
  require::shapeIs(call.y, Shape{x.extent(0), columns});
  if (call.antiquantGroupSize != 0) weights.group = call.antiquantGroupSize;
  const int64_t groups = (x.extent(1) - 1) / weights.group + 1;
  weights.scale = plainScale(loadForGroups(g, call.antiquantScale, groups, columns));
  if (call.antiquantOffset) {
    require::sameShape(call.antiquantOffset, call.antiquantScale);
    weights.offset = asFloatFactor(loadForGroups(g, call.antiquantOffset, groups, columns));
  }

  Value product = matmul(x, weights, productTypeFor(call.y), loadForGroups(g, call.bias, 1, columns));
  if (call.quantScale) {
    if (call.quantOffset) require::sameShape(call.quantOffset, call.quantScale);
    product = scaledSums(product, scalingOf(loadForGroups(g, call.quantScale, 1, columns),
                                            loadForGroups(g, call.quantOffset, 1, columns), {}, {}));
  }
  storeProduct(product, g.target(call.y.unbounded()));
}

}  // namespace

extern constexpr Rules aclnnWeightQuantBatchMatmulV2Rules{
    kAccumulated,
    {rule::dtypes("x", kHalves), rule::dtypes("weight", kFourBitCodes | DTypeSet{DType::kI8}),
     rule::dtypes("antiquantScale", {.any = kSingleOrHalf | kPackedScales, .chips = kHalves | kPackedScales}),
     rule::dtypes("antiquantOffset",
                  {.any = kSingleOrHalf | DTypeSet{DType::kI32}, .ascend910B = kHalves | DTypeSet{DType::kI32}}),
     rule::dtypes("quantScale", kPackedScales | DTypeSet{DType::kF32}), rule::dtypes("quantOffset", {DType::kF32}),
     rule::dtypes("bias", {.any = kSingleOrHalf, .ascend910B = {DType::kF16, DType::kF32}}),
     rule::dtypes("y", kHalves | DTypeSet{DType::kI8}), rule::rank("x weight", 2),
     rule::ranks("antiquantScale antiquantOffset quantScale quantOffset bias", 1, 2), rule::notEmpty("x weight"),
     rule::extent("x y", 1, 1, kLongestAxisOn910B).on(k910B), rule::range("antiquantGroupSize", 0)}};
extern constexpr Rules aclnnWeightQuantBatchMatmulV3Rules{
    kAccumulated, {rule::like(aclnnWeightQuantBatchMatmulV2Rules), rule::range("innerPrecise", 0, 1)}};

void aclnnWeightQuantBatchMatmulV2(Graph& g, const WeightQuantProduct& call) { storeWeightQuantProduct(g, call); }
void aclnnWeightQuantBatchMatmulV3(Graph& g, const WeightQuantProduct& call) { storeWeightQuantProduct(g, call); }

}  // namespace foothill::ops
