// Quantised grouped products, fused with the step that follows them in a mixture of experts or in training.
#include "math/axis.h"
#include "math/gates.h"
#include "math/indexed.h"
#include "ops/common/row_codes.h"
#include "ops/matmul/expert_calls.h"
#include "ops/matmul/grouped.h"

namespace foothill::ops {
namespace {

using Operands = NamedArray<Operand>;

Operands listOfOne(OptionalInput member) {
  return member ? Operands(member.name(), {&member, 1}) : Operands(member.name());
}

// A fused operator's tensors as a plain grouped product has them.
struct ExpertLists {
  Operands x;
  Operands weight;
  Operands bias;
  Operands scale;
  Operands tokenScale;
  Operands out;
  Operand groupList;
  int64_t groupListType;
  Operands none{""};
  NamedArray<int64_t> noNumbers{""};

  GroupedProduct call() const {
    return {.x = x,
            .weight = weight,
            .bias = bias,
            .scale = scale,
            .offset = none,
            .antiquantScale = none,
            .antiquantOffset = none,
            .perTokenScale = tokenScale,
            .groupList = groupList,
            .groupEnds = noNumbers,
            .activationInput = none,
            .activationQuantScale = none,
            .activationQuantOffset = none,
            .splitItem = 2,
            .groupListType = groupListType,
            .tuningConfig = noNumbers,
            .out = out,
            .activationFeatureOut = none,
            .dynQuantScaleOut = none};
  }
};

enum ExpertScales : uint8_t { kByLines, kByParts, kByMxBlocks };

void checkScalesOfGate(const GatedExperts& call, const ExpertLists& lists) {
  Input scale = lists.scale[0];
  const bool hasParts = scale.rank() == (lists.weight[0].rank() == 2 ? 2 : 3) && scale.shape()[scale.rank() - 2] > 1;
  const bool fits =
      (call.dequantMode == kByMxBlocks) == isMxScale(scale) && !(call.dequantMode == kByLines && hasParts);
  if (call.dequantMode >= 0 && !fits) {
    refuse("dequantMode is {}, but {} has dtype {} and shape {}", call.dequantMode, scale.name(), scale.dtype(),
           scale.shape());
  }
  const bool givesMx = call.quantMode == kByMxBlocks;
  if (givesMx != isMxScale(call.outputScale) ||
      !(givesMx ? kMxCodes : kCodesOfAByte.any).contains(call.output.dtype())) {
    refuse("quantMode is {}, but output has dtype {} and outputScale has dtype {}", call.quantMode, call.output.dtype(),
           call.outputScale.dtype());
  }
}

Value smoothedByExpert(Value y, Input smoothScale, Value ends) {
  const int64_t count = ends.count();
  require::shapeIs(smoothScale, smoothScale.rank() == 1 ? Shape{count} : Shape{count, y.extent(1)});
  const Value factors = withUnitAxes(y.graph->load(smoothScale), 2 - smoothScale.rank());
  return AxisBlocks::ofSegments(y, 0, ends).multiplied(y, factors);
}

void storeGatedExperts(Graph& g, const GatedExperts& call) {
  const bool assisted = static_cast<bool>(memberOrAbsent(call.weightAssistMatrix, 0));
  const ExpertLists lists{.x = listOfOne(call.x),
                          .weight = call.weight ? listOfOne(call.weight) : call.weights,
                          .bias = assisted ? call.weightAssistMatrix : listOfOne(call.bias),
                          .scale = call.weightScale ? listOfOne(call.weightScale) : call.weightScales,
                          .tokenScale = listOfOne(call.xScale),
                          .out = listOfOne(call.output),
                          .groupList = call.groupList,
                          .groupListType = call.groupListType};
  for (const Operands* list : {&lists.weight, &lists.scale}) {
    if (list->empty() || !std::ranges::all_of(*list, &Operand::operator bool))
      refuse("{} is empty or has a null member", list->name());
  }
  if (assisted && (call.bias || !isShifted(call.x, lists.weight[0]))) {
    refuse("weightAssistMatrix is given, but it is for INT8 times 4-bit weights, without a bias");
  }
  checkScalesOfGate(call, lists);

  Value ends;
  const Value product = cast(multiplyByRows(g, lists.call(), ends), static_cast<DType>(call.dequantDtype));
  if (product.extent(1) % 2 != 0) refuse("weight has {} columns, but must have an even number", product.extent(1));
  Value y = swiglu(product, 1, GateSide::kLeft, call.limit > 0 ? std::optional(GateLimits{call.limit}) : std::nullopt);
  if (call.smoothScale) y = smoothedByExpert(y, call.smoothScale, ends);
  if (call.quantMode == kByMxBlocks) return storeMx(y, mxBlocks(y, 1), {}, nullptr, call.output, call.outputScale);
  storeRoundedCodes(scaledByRows(y, call.output.dtype(), call.outputScale), nullptr, call.output);
  g.store(g.constant(0, DType::kF32), call.outputOffset);
}

// What the offsets of 4-bit weights add: for each part of the depth, the sum of x times its own.
Value shareOfOffsets(Graph& g, const CombinedExperts& call, Value ends, int64_t columns) {
  if (!isShifted(call.x1, call.x2)) refuse("{} is given, but it is for INT8 times 4-bit weights", call.offset.name());
  const Value x = cast(g.strided(call.x1), DType::kF32);
  const int64_t parts = call.scale.rank() == 3 ? call.scale.shape()[1] : 1;
  require::shapeIs(call.offset, Shape{ends.count(), parts, columns});
  Value sums = pick(sum(splitAxis(x, 1, Shape{parts, x.extent(1) / parts}), 2), 2, 0);
  if (call.pertokenScale) sums = sums * reshape(g.strided(call.pertokenScale), Shape{x.extent(0), 1});
  return matmulByRows(sums, ends, {}, {{g.strided(call.offset)}}, {}, DType::kF32);
}

void storeCombinedExperts(Graph& g, const CombinedExperts& call) {
  const ExpertLists lists{.x = listOfOne(call.x1),
                          .weight = listOfOne(call.x2),
                          .bias = listOfOne(call.bias),
                          .scale = listOfOne(call.scale),
                          .tokenScale = listOfOne(call.pertokenScale),
                          .out = listOfOne(call.out),
                          .groupList = call.groupList,
                          .groupListType = call.groupListType};
  Value ends;
  Value rows = multiplyByRows(g, lists.call(), ends);
  const int64_t count = rows.extent(0);
  const int64_t columns = rows.extent(1);
  const int64_t tokens = call.rowIndex ? call.out.shape()[0] : count;
  require::shapeIs(call.out, Shape{tokens, columns});
  for (const Operand* each : {&call.logit, &call.rowIndex}) {
    if (*each) require::shapeIs(*each, Shape{count});
  }
  if (call.offset) rows = rows + shareOfOffsets(g, call, ends, columns);

  // The logits and indices of rows after the last group may be anything.
  const Value inGroup = iota(g, count) < pick(ends, 0, ends.count() - 1);
  if (call.logit) rows = rows * unsqueeze(where(inGroup, g.load(call.logit), 0), 1);
  if (call.rowIndex) rows = sumInto(tokens, 0, where(inGroup, g.load(call.rowIndex), 0), rows);
  if (call.sharedInput) {
    const int64_t shared = call.sharedInput.shape()[0];
    require::shapeIs(call.sharedInput, Shape{shared, columns});
    require::within("sharedInputOffset", call.sharedInputOffset, 0, tokens - shared);
    rows = rows + padAlong(g.loadWide(call.sharedInput) * call.sharedInputWeight, 0, call.sharedInputOffset,
                           tokens - shared - call.sharedInputOffset);
  }
  g.store(rows, call.out);
}

constexpr DTypeSet kWholeExperts = kFourBitCodes | DTypeSet{DType::kI8};
constexpr ChipDTypes kExpertCodes{.any = kWholeExperts | kFloatCodes, .ascend910B = kWholeExperts};
constexpr ChipDTypes kScalesOfTokens{.any = {DType::kF32, DType::kE8M0}, .ascend910B = {DType::kF32}};
constexpr DTypeSet kScalesOfColumns = kSingleOrHalf | kPackedScales;
constexpr Rules kExpertGroups{kAccumulated,
                              {rule::dtypes("groupList", {.any = kIndices, .chips = {DType::kI64}}),
                               rule::rank("groupList", 1), rule::range("groupListType", kEnds, kSizes)}};
constexpr Rules kGatedExperts{
    kAccumulated,
    {rule::like(kExpertGroups), rule::dtypes("bias", {DType::kI32, DType::kF32}), rule::rank("x", 2),
     rule::ranks("weight", 2, 5), rule::extent("groupList", 0, 1, 1024).on(kChips),
     rule::extent("x", 1, 0, 65535).on(k910B), rule::extent("output", 1, 0, 5120).on(k910B)}};
constexpr Rules kGatedIntegers{
    kAccumulated,
    {rule::dtypes("x output", {DType::kI8}), rule::dtypes("weight", kWholeExperts),
     rule::dtypes("weightScale", kScalesOfColumns), rule::dtypes("xScale outputScale outputOffset", {DType::kF32}),
     rule::absent("offset"), rule::like(kGatedExperts)}};

}  // namespace

extern constexpr Rules aclnnGroupedMatmulSwigluQuantRules{
    kAccumulated, {rule::given("weight weightScale"), rule::like(kGatedIntegers)}};
extern constexpr Rules aclnnGroupedMatmulSwigluQuantWeightNZRules = aclnnGroupedMatmulSwigluQuantRules;
extern constexpr Rules aclnnGroupedMatmulSwigluQuantV2Rules{
    kAccumulated,
    {rule::dtypes("x weight", kExpertCodes),
     rule::dtypes("weightScale", {.any = kScalesOfColumns | DTypeSet{DType::kE8M0}, .ascend910B = kScalesOfColumns}),
     rule::dtypes("xScale outputScale", kScalesOfTokens), rule::dtypes("weightAssistMatrix smoothScale", {DType::kF32}),
     rule::dtypes("output", {.any = kFloatCodes | DTypeSet{DType::kI8}, .ascend910B = {DType::kI8}}),
     rule::like(kGatedExperts), rule::range("dequantMode", kByLines, kByMxBlocks),
     rule::oneOf("dequantDtype", {0, 1, static_cast<int32_t>(DType::kBF16)}),
     rule::oneOf("dequantDtype", {0}).on(k910B), rule::oneOf("quantMode", {kByLines, kByMxBlocks})}};
extern constexpr Rules aclnnGroupedMatmulSwigluQuantWeightNzV2Rules = aclnnGroupedMatmulSwigluQuantV2Rules;

void aclnnGroupedMatmulSwigluQuant(Graph& g, const GatedExperts& call) { storeGatedExperts(g, call); }
void aclnnGroupedMatmulSwigluQuantWeightNZ(Graph& g, const GatedExperts& call) { storeGatedExperts(g, call); }
void aclnnGroupedMatmulSwigluQuantV2(Graph& g, const GatedExperts& call) { storeGatedExperts(g, call); }
void aclnnGroupedMatmulSwigluQuantWeightNzV2(Graph& g, const GatedExperts& call) { storeGatedExperts(g, call); }

extern constexpr Rules aclnnGroupedMatmulSwigluQuantWeightNZOfVllmRules{
    kAccumulated, {rule::like(aclnnGroupedMatmulSwigluQuantRules), rule::range("limit", 0)}};
extern constexpr Rules aclnnGroupedMatmulSwigluQuantWeightNzTensorListRules{
    kAccumulated, {rule::like(kGatedIntegers), rule::range("limit", 0)}};
extern constexpr Rules aclnnGroupedMatmulSwigluQuantWeightNzV2OfVllmRules{
    kAccumulated, {rule::like(aclnnGroupedMatmulSwigluQuantV2Rules), rule::range("limit", 0)}};

void aclnnGroupedMatmulSwigluQuantWeightNZOfVllm(Graph& g, const GatedExperts& call) { storeGatedExperts(g, call); }
void aclnnGroupedMatmulSwigluQuantWeightNzTensorList(Graph& g, const GatedExperts& call) { storeGatedExperts(g, call); }
void aclnnGroupedMatmulSwigluQuantWeightNzV2OfVllm(Graph& g, const GatedExperts& call) { storeGatedExperts(g, call); }

extern constexpr Rules aclnnGroupedMatmulFinalizeRoutingRules{
    kAccumulated,
    {rule::dtypes("x1", {.any = kFloatCodes | DTypeSet{DType::kI8}, .ascend910B = {DType::kI8}}),
     rule::dtypes("x2", kExpertCodes),
     rule::dtypes("scale", {.any = kScalesOfColumns | DTypeSet{DType::kE8M0},
                            .ascend910B = kPackedScales | DTypeSet{DType::kF32}}),
     rule::dtypes("bias", {.any = kSingleOrHalf, .ascend910B = {DType::kF32}}),
     rule::dtypes("pertokenScale", kScalesOfTokens), rule::dtypes("offset logit out", {DType::kF32}),
     rule::dtypes("sharedInput", {.any = kSingleOrHalf, .chips = {DType::kBF16}}), rule::dtypes("rowIndex", kIndices),
     rule::like(kExpertGroups), rule::rank("x1 sharedInput out", 2), rule::ranks("x2", 3, 5),
     rule::absent("antiquantScale antiquantOffset"), rule::oneOf("dtype transposeX1 transposeX2", {0})}};
extern constexpr Rules aclnnGroupedMatmulFinalizeRoutingV2Rules = aclnnGroupedMatmulFinalizeRoutingRules;
extern constexpr Rules aclnnGroupedMatmulFinalizeRoutingV3Rules = aclnnGroupedMatmulFinalizeRoutingRules;
extern constexpr Rules aclnnGroupedMatmulFinalizeRoutingWeightNzRules = aclnnGroupedMatmulFinalizeRoutingRules;
extern constexpr Rules aclnnGroupedMatmulFinalizeRoutingWeightNzV2Rules = aclnnGroupedMatmulFinalizeRoutingRules;

void aclnnGroupedMatmulFinalizeRouting(Graph& g, const CombinedExperts& call) { storeCombinedExperts(g, call); }
void aclnnGroupedMatmulFinalizeRoutingV2(Graph& g, const CombinedExperts& call) { storeCombinedExperts(g, call); }
void aclnnGroupedMatmulFinalizeRoutingV3(Graph& g, const CombinedExperts& call) { storeCombinedExperts(g, call); }
void aclnnGroupedMatmulFinalizeRoutingWeightNz(Graph& g, const CombinedExperts& call) { storeCombinedExperts(g, call); }
void aclnnGroupedMatmulFinalizeRoutingWeightNzV2(Graph& g, const CombinedExperts& call) {
  storeCombinedExperts(g, call);
}

extern constexpr Rules aclnnQuantGroupedMatmulInplaceAddRules{
    kAccumulated,
    {rule::dtypes("x1 x2", kFloat8), rule::dtypes("scale1 scale2", kScalesOfTokens),
     rule::dtypes("yRef", {DType::kF32}), rule::like(kExpertGroups), rule::oneOf("groupSize", {0})},
    k910B};
void aclnnQuantGroupedMatmulInplaceAdd(Graph& g, Input x1, Input x2, OptionalInput scale1, Input scale2,
                                       Input groupList, Output yRef, int64_t groupListType, int64_t /*groupSize*/) {
  const ExpertLists lists{.x = listOfOne(x1),
                          .weight = listOfOne(x2),
                          .bias = Operands("bias"),
                          .scale = listOfOne(scale2),
                          .tokenScale = listOfOne(scale1),
                          .out = listOfOne(yRef),
                          .groupList = groupList,
                          .groupListType = groupListType};
  const Value product = multiplyByDepth(g, lists.call());
  g.store(g.load(yRef) + product, yRef);
}

}  // namespace foothill::ops
