#include "ops/common/elements.h"
#include "ops/common/optional_outputs.h"
#include "ops/common/product_terms.h"
#include "ops/common/scaled_blocks.h"
#include "ops/quant/calls.h"

namespace foothill::ops {
namespace {

constexpr int64_t kLongestAxisOn910B = 65535;
constexpr DTypeSet kWholeWeights = kFourBitCodes | DTypeSet{DType::kI8};
constexpr DTypeSet kWeightScales = kHalves | kPackedScales;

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
  if (isMxScale(call.antiquantScale)) {
    if (call.antiquantOffset) refuse("{} is given, but an MX scale has none", call.antiquantOffset.name());
    return require::dtypeBeside(call.weight, kFloatWeightCodes, call.antiquantScale);
  }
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

QuantizedMatrix loadScaledWeights(Graph& g, const WeightQuantProduct& call, int64_t depth) {
  QuantizedMatrix weights = loadWeightCodes(g, call.weight, depth);
  if (isMxScale(call.antiquantScale)) {
    return {withBlockScales(weights.codes, call.antiquantScale, -2, {.depth = call.antiquantGroupSize})};
  }
  require::rankIn(call.antiquantScale, 1, 2);
  const int64_t columns = weights.columns();
  if (call.antiquantGroupSize != 0) weights.group = call.antiquantGroupSize;
  const int64_t groups = (depth - 1) / weights.group + 1;
  weights.scale = plainScale(loadForGroups(g, call.antiquantScale, groups, columns));
  if (call.antiquantOffset) {
    require::sameShape(call.antiquantOffset, call.antiquantScale);
    weights.offset = asFloatFactor(loadForGroups(g, call.antiquantOffset, groups, columns));
  }
  return readyToMultiply(weights);
}

void storeWeightQuantProduct(Graph& g, const WeightQuantProduct& call) {
  checkWeightQuantTypes(g.chip(), call);
  if (call.antiquantGroupSize % 32 != 0) {
    refuse("antiquantGroupSize is {}, but must be 0 or a positive multiple of 32", call.antiquantGroupSize);
  }

  const Value x = g.strided(call.x);
  const QuantizedMatrix weights = loadScaledWeights(g, call, x.extent(1));
  const int64_t columns = weights.columns();
  require::shapeIs(call.y, Shape{x.extent(0), columns});

  Value product = scaledMatmul(x, weights, {.bias = loadForGroups(g, call.bias, 1, columns)}, productTypeFor(call.y));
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
    {rule::dtypes("x", kHalves),
     rule::dtypes("weight", {.any = kWholeWeights | kFloatWeightCodes, .ascend910B = kWholeWeights}),
     rule::dtypes("antiquantScale", {.any = kWeightScales | DTypeSet{DType::kF32, DType::kE8M0},
                                     .ascend910B = kWeightScales,
                                     .ascend950 = kWeightScales | DTypeSet{DType::kE8M0}}),
     rule::dtypes("antiquantOffset",
                  {.any = kSingleOrHalf | DTypeSet{DType::kI32}, .ascend910B = kHalves | DTypeSet{DType::kI32}}),
     rule::dtypes("quantScale", kPackedScales | DTypeSet{DType::kF32}), rule::dtypes("quantOffset", {DType::kF32}),
     rule::dtypes("bias", {.any = kSingleOrHalf, .ascend910B = {DType::kF16, DType::kF32}}),
     rule::dtypes("y", kHalves | DTypeSet{DType::kI8}), rule::rank("x weight", 2), rule::ranks("antiquantScale", 1, 3),
     rule::ranks("antiquantOffset quantScale quantOffset bias", 1, 2), rule::notEmpty("x weight"),
     rule::extent("x y", 1, 1, kLongestAxisOn910B).on(k910B), rule::range("antiquantGroupSize", 0)}};
extern constexpr Rules aclnnWeightQuantBatchMatmulV3Rules{
    kAccumulated, {rule::like(aclnnWeightQuantBatchMatmulV2Rules), rule::range("innerPrecise", 0, 1)}};

void aclnnWeightQuantBatchMatmulV2(Graph& g, const WeightQuantProduct& call) { storeWeightQuantProduct(g, call); }
void aclnnWeightQuantBatchMatmulV3(Graph& g, const WeightQuantProduct& call) { storeWeightQuantProduct(g, call); }

extern constexpr Rules aclnnWeightQuantBatchMatmulNzRules{
    kAccumulated, {rule::like(aclnnWeightQuantBatchMatmulV2Rules)}, k910B};
void aclnnWeightQuantBatchMatmulNz(Graph& g, const WeightQuantProduct& call) { storeWeightQuantProduct(g, call); }

extern constexpr Rules aclnnWeightQuantPreprocessRules{
    kExact,
    {rule::dtypes("weight outWeight", {DType::kE2M1}), rule::dtypes("xDtype", {DType::kE4M3}),
     rule::dtypes("weightScale outWeightScale xScaleDtype", {DType::kE8M0}),
     rule::dtypes("weightOffset bias", kSingleOrHalf), rule::sameDType("weightOffset outWeightOffset"),
     rule::sameDType("bias outBias"), rule::ranks("weight", 2, 3), rule::oneOf("kGroupSize", {0, 32})},
    k910B};
void aclnnWeightQuantPreprocess(Graph& g, const PreparedWeights& call) {
  require::sameShape(call.outWeight, call.weight);
  const QuantizedMatrix from = pairsIn(call.weight, g.strided(call.weight), 0);
  const QuantizedMatrix to = pairsIn(call.outWeight, g.target(call.outWeight.unbounded()), 0);
  if (from.pairs != to.pairs) refuse("weight and outWeight must pair their codes along the same axis");
  g.store(from.codes, to.codes);
  const auto copy = [&](OptionalInput given, OptionalOutput out) {
    if (given) storeElements(g, elementsOf(g, given), outputIf(true, out));
  };
  copy(call.weightScale, call.outWeightScale);
  copy(call.weightOffset, call.outWeightOffset);
  copy(call.bias, call.outBias);
}

}  // namespace foothill::ops
