// Choosing each token's experts.
#include <limits>

#include "math/expert_groups.h"
#include "math/indexed.h"
#include "math/norms.h"
#include "ops/moe/calls.h"
#include "ops/moe/tokens.h"

namespace foothill::ops {
namespace {

constexpr int64_t kSoftmaxScores = 0;
constexpr int64_t kMostGatedOnChips = 2048;

bool dividesBySum(int64_t normType, int64_t renorm) { return normType != kSoftmaxScores || renorm != 0; }

void requireGroupsFit(Graph& g, const GroupedGating& call) {
  const int64_t expertCount = call.x.shape()[1];
  const int64_t size = expertCount / call.groupCount;
  if (size * call.groupCount != expertCount) {
    refuse("groupCount is {}, but must divide the number of experts, {}", call.groupCount, expertCount);
  }
  require::within("kGroup", call.kGroup, 1, call.groupCount);
  require::within("k", call.k, 1, size * call.kGroup);
  if (g.chip() == Chip::kAny || call.groupCount == 1) return;
  constexpr int64_t kAlignment = 32;
  if (size <= 2 || (size + kAlignment - 1) / kAlignment * kAlignment * call.groupCount > kMostGatedOnChips) {
    refuse(
        "groupCount is {}, but a chip needs more than 2 experts in a group, and at most {} in all once each group is "
        "padded to a multiple of {}",
        call.groupCount, kMostGatedOnChips, kAlignment);
  }
}

// Absent unless the call has a table of each token's experts.
Value expertsFromTable(Graph& g, const GroupedGating& call) {
  if (!call.inputIds && !call.tid2eid) return {};
  require::given(call.inputIds, "tid2eid is given");
  require::given(call.tid2eid, "inputIds is given");
  require::shapeIs(call.inputIds, Shape{call.x.shape()[0]});
  require::shapeIs(call.tid2eid, Shape{call.tid2eid.shape()[0], call.k});
  return checkedIndex(selectAlong(g.strided(call.tid2eid), 0, g.load(call.inputIds)), call.x.shape()[1]);
}

}  // namespace

extern constexpr Rules aclnnMoeGatingTopKRules{
    kAccumulated,
    {rule::dtypes("x bias yOut", kSingleOrHalf), rule::sameDType("x yOut"), rule::sameDType("x bias").on(kChips),
     rule::dtypes("expertIdxOut", kRoutingIndices), rule::dtypes("normOut", {DType::kF32}), rule::rank("x", 2),
     rule::extent("x", 1, 1, kMostGatedOnChips).on(kChips), rule::range("groupCount", 1),
     rule::oneOf("groupSelectMode renorm normType", {0, 1})}};
extern constexpr Rules aclnnMoeGatingTopKV2Rules{
    kAccumulated,
    {rule::like(aclnnMoeGatingTopKRules), rule::dtypes("inputIds tid2eid", kIndices), rule::rank("tid2eid", 2)}};

void aclnnMoeGatingTopK(Graph& g, const GroupedGating& call) {
  const Value x = g.loadWide(call.x);
  requireGroupsFit(g, call);
  if (call.bias) require::shapeIs(call.bias, Shape{x.extent(1)});
  Value experts = expertsFromTable(g, call);
  const Value scores = call.normType == kSoftmaxScores ? softmax(x, 1) : sigmoid(x);
  if (!experts) {
    const Value merits = call.bias ? scores + g.loadWide(call.bias) : scores;
    const bool byBestTwo = call.groupSelectMode == 1 && x.extent(1) > call.groupCount;
    const ExpertGroups groups{call.groupCount, call.kGroup, byBestTwo ? 2 : 1};
    experts = topK(withinBestGroups(merits, groups, -std::numeric_limits<double>::infinity()), 1, call.k, true).indices;
  }
  Value weights = gather(scores, 1, experts);
  if (dividesBySum(call.normType, call.renorm)) weights = weights / (sum(weights, 1) + call.eps);
  storeResult(g, weights * call.routedScalingFactor, call.yOut);
  storeResult(g, experts, call.expertIdxOut);
  // torch_npu passes these scores to the gradient whatever the flag says.
  if (call.outFlag || (call.normOut && !call.normOut.empty())) storeResult(g, scores, call.normOut);
}

void aclnnMoeGatingTopKV2(Graph& g, const GroupedGating& call) { aclnnMoeGatingTopK(g, call); }

extern constexpr Rules aclnnMoeGatingTopKBackwardRules{
    kAccumulated,
    {rule::dtypes("xNorm", {DType::kF32}), rule::dtypes("gradY gradXOut", kSingleOrHalf),
     rule::sameDType("gradY gradXOut"), rule::dtypes("expertIdx", kRoutingIndices), rule::rank("xNorm gradY", 2),
     rule::extent("xNorm", 1, 2, kMostGatedOnChips).on(kChips), rule::oneOf("renorm normType", {0, 1}),
     rule::oneOf("normType", {1}).on(kChips)}};

void aclnnMoeGatingTopKBackward(Graph& g, Input xNorm, Input gradY, Input expertIdx, int64_t renorm, int64_t normType,
                                double routedScalingFactor, double eps, Output gradXOut) {
  require::shapeIs(gradY, Shape{xNorm.shape()[0], gradY.shape()[1]});
  require::sameShape(expertIdx, gradY);
  const Value scores = g.load(xNorm);
  const Value experts = g.load(expertIdx);
  Value ofChosen = g.loadWide(gradY) * routedScalingFactor;
  if (dividesBySum(normType, renorm)) {
    const Value chosen = gather(scores, 1, experts);
    const Value total = sum(chosen, 1) + eps;
    ofChosen = (ofChosen - sum(ofChosen * chosen, 1) / total) / total;
  }
  const Value ofScores = scatter(full(g, scores.shape(), 0, DType::kF32), 1, experts, ofChosen, FOOTHILL_REDUCE_ADD);
  storeResult(g, scores * (normType == kSoftmaxScores ? ofScores - sum(ofScores * scores, 1) : ofScores * (1 - scores)),
              gradXOut);
}

constexpr Rules kSoftmaxGating{
    kAccumulated,
    {rule::dtypes("x yOut", kSingleOrHalf), rule::sameDType("x yOut"), rule::dtypes("finished", {DType::kBool}),
     rule::dtypes("expertIdxOut rowIdxOut", kRoutingIndices), rule::dtypes("softmaxResultOut", {DType::kF32}),
     rule::ranks("x", 2, 3), rule::range("k", 1, 1024).on(kChips), rule::oneOf("renorm", {0, 1})}};
extern constexpr Rules aclnnMoeGatingTopKSoftmaxRules = kSoftmaxGating;
extern constexpr Rules aclnnMoeGatingTopKSoftmaxV2Rules = kSoftmaxGating;

void aclnnMoeGatingTopKSoftmaxV2(Graph& g, const SoftmaxGating& call) {
  const Value x = g.loadWide(call.x);
  require::within("k", call.k, 0, x.extent(-1));
  const Value ranked = call.renorm == 0 ? softmax(x, -1) : x;
  auto [weights, experts] = topK(ranked, -1, call.k, true);
  if (call.finished) {
    require::shapeIs(call.finished, x.shape().part(0, x.rank() - 1));
    experts = where(unsqueeze(g.load(call.finished), -1), x.extent(-1), experts);
  }
  storeResult(g, call.renorm == 0 ? weights : softmax(weights, -1), call.yOut);
  storeResult(g, experts, call.expertIdxOut);
  if (call.outputSoftmaxResultFlag && call.renorm == 0) storeResult(g, ranked, call.softmaxResultOut);
}

void aclnnMoeGatingTopKSoftmax(Graph& g, const SoftmaxGating& call) {
  aclnnMoeGatingTopKSoftmaxV2(g, call);
  const Dims shape = call.yOut.shape();
  const Value byColumn =
      splitAxis(iota(g, call.yOut.count()), 0, Shape{call.k, elementCount(shape.part(0, shape.size() - 1))});
  storeResult(g, reshape(transpose(byColumn), shape), call.rowIdxOut);
}

extern constexpr Rules aclnnMoeUpdateExpertRules{
    kExact,
    {rule::dtypes("expertIds balancedExpertIds", kIndices), rule::sameDType("expertIds balancedExpertIds"),
     rule::dtypes("eplbTable", kRoutingIndices), rule::dtypes("expertScales", kSingleOrHalf),
     rule::dtypes("pruningThreshold", {DType::kF32}), rule::dtypes("activeMask balancedActiveMask", {DType::kBool}),
     rule::rank("expertIds eplbTable", 2), rule::extent("eplbTable", 1, 2, kNoLimit),
     rule::extent("expertIds", 0, 1, 512).on(k910B), rule::extent("expertIds", 1, 1, 16).on(k910B),
     rule::extent("eplbTable", 0, 1, 1024).on(k910B), rule::oneOf("balanceMode", {0, 1})}};

void aclnnMoeUpdateExpert(Graph& g, Input expertIds, Input eplbTable, OptionalInput expertScales,
                          OptionalInput pruningThreshold, OptionalInput activeMask, int64_t localRankId,
                          int64_t worldSize, int64_t balanceMode, Output balancedExpertIds, Output balancedActiveMask) {
  const Value experts = g.load(expertIds);
  const Value table = g.load(eplbTable, DType::kI64);
  const auto entries = [&](Value columns) {
    const Value places[] = {flatten(cast(experts, DType::kI64)), flatten(broadcastTo(columns, experts.shape()))};
    return reshape(selectAt(table, 0, places, NegativeIndices::kFault), experts.shape());
  };
  const Value replicas = checkedIndex(entries(g.constant(0, DType::kI64)) - 1, table.extent(1) - 1) + 1;
  if (balanceMode == 0) {
    require::within("worldSize", worldSize, g.chip() == Chip::kAny ? 1 : 2, g.chip() == Chip::kAny ? INT32_MAX : 768);
    require::within("localRankId", localRankId, 0, worldSize - 1);
  }
  const Value replica = balanceMode == 0 ? localRankId / ((replicas + (worldSize - 1)) / replicas)
                                         : iotaAlong(g, experts.shape(), 0) % replicas;
  storeResult(g, entries(replica + 1), balancedExpertIds);

  Value active = full(g, experts.shape(), 1, DType::kBool);
  if (expertScales || pruningThreshold || (activeMask && g.chip() != Chip::kAny)) {
    require::given(expertScales, "the call prunes");
    require::given(pruningThreshold, "the call prunes");
    require::sameShape(expertScales, expertIds);
    require::shapeIs(pruningThreshold,
                     pruningThreshold.rank() == 2 ? Shape{1, experts.extent(1)} : Shape{experts.extent(1)});
    const Value scales = g.loadWide(expertScales);
    active = ~(scales < g.load(pruningThreshold) * sum(scales, 1));
  }
  if (activeMask) {
    require::shapeIs(activeMask, Shape{experts.extent(0)});
    active = active & unsqueeze(g.load(activeMask), 1);
  }
  storeResult(g, active, balancedActiveMask);
}

}  // namespace foothill::ops
