// Quantisers with an F32 scale for each block or each group of rows.
#include "math/axis.h"
#include "math/gates.h"
#include "math/quantize.h"
#include "ops/common/elements.h"
#include "ops/common/optional_outputs.h"
#include "ops/common/row_codes.h"
#include "ops/quant/block_calls.h"

namespace foothill::ops {
namespace {

constexpr Rule kByteRounding = rule::words("roundMode", "rint round hybrid");
constexpr Rules kIntoBlocks{kExact,
                            {rule::dtypes("x", {.any = kSingleOrHalf, .chips = kHalves}),
                             rule::dtypes("scaleOut", {DType::kF32}), rule::ranks("x", 2, 3), kByteRounding,
                             rule::range("minScale dstTypeMax", 0), rule::range("rowBlockSize colBlockSize", 1)}};
constexpr Rules kListOfEnds{
    kExact, {rule::dtypes("groupList", kIndices), rule::rank("groupList", 1), rule::notEmpty("groupList")}};
constexpr Rules kCountedRows{
    kFunction,
    {rule::dtypes("x weight", kSingleOrHalf), rule::dtypes("groupIndex", kIndices), rule::ranks("x", 2, kMaxRank),
     rule::rank("groupIndex", 1), rule::notEmpty("groupIndex")}};

double codeOfPeak(double dstTypeMax, DType codes) {
  if (dstTypeMax > largestCode(codes)) refuse("dstTypeMax is {}, which codes of {} do not reach", dstTypeMax, codes);
  return dstTypeMax != 0 ? dstTypeMax : largestCode(codes);
}

void storeBlockQuant(Graph& g, const BlockQuant& call) {
  require::namedBy(call.dstType, call.yOut);
  const Value x = g.load(call.x);
  const AxisBlocks down(x, -2, call.rowBlockSize, call.groupList ? g.load(call.groupList, DType::kI64) : Value());
  const AxisBlocks across(x, -1, call.colBlockSize);
  Value scales = down.peaks(across.peaks(x)) / codeOfPeak(call.dstTypeMax, call.yOut.dtype());
  if (call.minScale > 0) scales = minimum(scales, 1 / call.minScale);
  const Value scaled = call.groupList ? down.divided(x, across.spread(scales)) : across.divided(x, down.spread(scales));
  storeRoundedCodes(scaled, call.roundMode, call.yOut);
  storeElements(g, scales, call.scaleOut);
}

Value wholeAxis(Graph& g, int64_t extent) { return unsqueeze(g.constant(Scalar::ofInteger(extent), DType::kI64), 0); }

void storeQuantMax(Value x, Value ends, Input scale, OptionalText roundMode, Output y, Output amax) {
  Graph& g = *x.graph;
  const AxisBlocks groups = AxisBlocks::ofSegments(x, 0, ends);
  require::shapeIs(scale, ends.shape());
  const Value scaled = groups.multiplied(x, unsqueeze(g.load(scale), 1));
  storeRoundedCodes(reshape(scaled, y.shape()), roundMode, y);
  storeElements(g, flatten(groups.peaks(rowPeaks(wide(x)))), amax);
}

// groupIndex counts the rows of each group, and may count more than there are.
Value endsOfCounts(Graph& g, OptionalInput groupIndex, int64_t rows) {
  if (!groupIndex) return wholeAxis(g, rows);
  return minimum(scan(FOOTHILL_REDUCTION_SUM, g.load(groupIndex, DType::kI64), 0), rows);
}

Value loadWeightOfRows(Graph& g, Input weight, int64_t rows) {
  require::countIs(weight, rows);
  return reshape(g.loadWide(weight), Shape{rows, 1});
}

}  // namespace

extern constexpr Rules aclnnDynamicBlockQuantRules{
    kExact,
    {rule::like(kIntoBlocks), rule::dtypes("yOut", kCodesOfAByte), rule::words("roundMode", "rint").on(k910B),
     rule::oneOf("rowBlockSize", {1}).on(k910B), rule::oneOf("colBlockSize", {128}).on(k910B)}};
extern constexpr Rules aclnnDynamicBlockQuantV2Rules = aclnnDynamicBlockQuantRules;
extern constexpr Rules aclnnGroupedDynamicBlockQuantRules{
    kExact,
    {rule::like(kIntoBlocks), rule::dtypes("yOut", kFloat8), rule::given("groupList"), rule::like(kListOfEnds),
     rule::dtypes("groupList", {DType::kI32}).on(kChips), rule::oneOf("groupListType", {0}),
     rule::oneOf("rowBlockSize", {1, 128, 256, 512}).on(kChips),
     rule::oneOf("colBlockSize", {64, 128, 192, 256}).on(kChips)},
    k910B};
extern constexpr Rules aclnnGroupedDynamicBlockQuantV2Rules = aclnnGroupedDynamicBlockQuantRules;

void aclnnDynamicBlockQuant(Graph& g, const BlockQuant& call) { storeBlockQuant(g, call); }
void aclnnDynamicBlockQuantV2(Graph& g, const BlockQuant& call) { storeBlockQuant(g, call); }
void aclnnGroupedDynamicBlockQuant(Graph& g, const BlockQuant& call) { storeBlockQuant(g, call); }
void aclnnGroupedDynamicBlockQuantV2(Graph& g, const BlockQuant& call) { storeBlockQuant(g, call); }

extern constexpr Rules aclnnQuantMaxRules{
    kExact,
    {rule::dtypes("x", kSingleOrHalf), rule::dtypes("scale", {DType::kF32}), rule::dtypes("y", kFloat8),
     rule::sameDType("x amax"), rule::ranks("x", 1, kMaxRank), kByteRounding},
    k910B};
void aclnnQuantMax(Graph& g, Input x, Input scale, OptionalText roundMode, int64_t dstType, Output y, Output amax) {
  require::namedBy(dstType, y);
  require::sameShape(y, x);
  storeQuantMax(reshape(g.load(x), Shape{1, x.count()}), wholeAxis(g, 1), scale, roundMode, y, amax);
}

extern constexpr Rules aclnnGroupedQuantMaxRules{
    kExact,
    {rule::like(aclnnQuantMaxRules), rule::like(kListOfEnds), rule::dtypes("groupList", {DType::kI64}).on(kChips)},
    k910B};
void aclnnGroupedQuantMax(Graph& g, Input x, Input scale, Input groupList, OptionalText roundMode, int64_t dstType,
                          Output y, Output amax) {
  require::namedBy(dstType, y);
  require::sameShape(y, x);
  const Value rows = reshape(g.load(x), Shape{x.shape()[0], elementCount(x.shape().part(1, x.rank()))});
  storeQuantMax(rows, g.load(groupList, DType::kI64), scale, roundMode, y, amax);
}

extern constexpr Rules aclnnSwigluGroupQuantRules{
    kFunction,
    {rule::like(kCountedRows), rule::dtypes("scale yScaleOut", {DType::kF32}), rule::dtypes("yOut", {DType::kHiFloat8}),
     rule::sameDType("x yOriginOut"), rule::oneOf("quantMode", {3}), rule::oneOf("blockSize roundScale", {0}),
     rule::range("dstTypeMax", 0)},
    k910B};
void aclnnSwigluGroupQuant(Graph& g, const GroupQuantOfSwiglu& call) {
  constexpr double kLeastGroupPeak = 1e-8;
  require::namedBy(call.dstType, call.yOut);
  const auto limits = call.clampLimit > 0 ? std::optional(GateLimits{call.clampLimit}) : std::nullopt;
  const Value x = g.load(call.x);
  const Value rows = flatten(x, 0, -2);
  // First, so that a bad count faults before anything is written.
  const AxisBlocks groups = AxisBlocks::ofSegments(rows, 0, endsOfCounts(g, call.groupIndex, rows.extent(0)));
  const Value gated = swiglu(x, x.rank() - 1, GateSide::kLeft, limits);
  Value y = flatten(gated, 0, -2);
  if (call.weight) y = y * loadWeightOfRows(g, call.weight, y.extent(0));
  const Value scales =
      maximum(groups.peaks(rowPeaks(y)), kLeastGroupPeak) / codeOfPeak(call.dstTypeMax, DType::kHiFloat8);
  storeRoundedCodes(reshape(groups.divided(y, scales), gated.shape()), nullptr, call.yOut);
  storeElements(g, flatten(scales), call.yScaleOut);
  if (call.outputOrigin) storeElements(g, reshape(y, gated.shape()), outputIf(true, call.yOriginOut));
}

extern constexpr Rules aclnnSwigluGroupQuantGradRules{
    kAccumulated,
    {rule::like(kCountedRows), rule::sameDType("x gradY yOrigin gradXOut"),
     rule::dtypes("gradWeightOut", kSingleOrHalf)},
    k910B};
void aclnnSwigluGroupQuantGrad(Graph& g, Input gradY, Input x, OptionalInput weight, OptionalInput yOrigin,
                               OptionalInput groupIndex, double clampLimit, Output gradXOut,
                               OptionalOutput gradWeightOut) {
  const Value rows = flatten(g.load(x), 0, -2);
  if (rows.extent(1) % 2 != 0) refuse("x has shape {}, but must have an even last extent", x.shape());
  require::shapeIs(gradY, withExtent(x.shape(), x.rank() - 1, rows.extent(1) / 2));
  require::sameShape(gradXOut, x);
  const int64_t count = rows.extent(0);
  const Value counted = unsqueeze(iota(g, count) < pick(flip(endsOfCounts(g, groupIndex, count), 0), 0, 0), 1);
  Value gradient = flatten(g.loadWide(gradY), 0, -2);
  if (weight) {
    if (!yOrigin) refuse("{} is null, but the gradient of weight needs it", yOrigin.name());
    require::sameShape(yOrigin, gradY);
    require::sameShape(outputIf(true, gradWeightOut), weight);
    const Value factors = loadWeightOfRows(g, weight, count);
    const Value sums = sum(gradient * flatten(g.loadWide(yOrigin), 0, -2), 1);
    g.store(reshape(where(counted, sums, 0), weight.shape()), gradWeightOut);
    gradient = gradient * factors;
  }
  g.store(reshape(where(counted, swigluGradient(gradient, rows, true, clampLimit), 0), x.shape()), gradXOut);
}

}  // namespace foothill::ops
