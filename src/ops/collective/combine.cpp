// Bringing the experts' results back to their tokens.
#include "math/axis.h"
#include "math/indexed.h"
#include "math/norms.h"
#include "math/routing.h"
#include "ops/collective/deployment.h"

namespace foothill::ops {
namespace {

Value loadFront(Graph& g, Input numbers, Dims shape) {
  const int64_t count = elementCount(shape);
  if (numbers.count() < count) {
    refuse("{} has shape {}, but must hold at least {} elements", numbers.name(), numbers.shape(), count);
  }
  return reshape(cast(slice(g.strided(numbers), 0, 0, count), DType::kI64), shape);
}

struct Returns {
  Value rows;  // in the places that their tokens left from
  Value zeroIfLawful;
};

Returns returnsOf(Graph& g, const TokenReturn& call, const Deployment& deployment) {
  const Shape pieces{deployment.ownExperts(), deployment.group.size()};
  const int64_t capacity = deployment.capacity();
  const int64_t room = pieces[1] * capacity;
  const int64_t rows = call.expandX.shape()[0];
  const Value ends = loadFront(g, call.epSendCounts, Shape{elementCount(pieces)});
  const Value counts = reshape(ends - padAlong(ends, 0, 1, -1), pieces);
  // Bad counts fault only after the collective, which the other ranks are waiting for.
  const Value places = deployment.placesOfRows(clamp(counts, 0, capacity), rows);
  const Value sent = rowsOrZeros(g.strided(call.expandX), placesOf(where(places < room, places, kNowhere), room));
  return {call.groupEp.allToAll(sent),
          zeroIfWithin(counts, capacity) + zeroIfWithin(sum(counts, 0), capacity) + zeroIfWithin(ends, rows)};
}

// [tokens, choices, width]: the results of the experts that copy a token or add a constant to it, and else zeros.
Value resultsOnTheSpot(Graph& g, const TokenReturn& call, Value experts, Dims tokenShape) {
  requireFor("an expert that copies or is constant", call.oriX);
  require::shapeIs(call.oriX, tokenShape);
  const Value x = unsqueeze(g.loadWide(call.oriX), 1);
  const Value copying = unsqueeze(experts, 2) - (call.moeExpertNum + call.zeroExpertNum);
  const Value copies = where(copying >= 0, x, 0);
  if (call.constExpertNum == 0) return copies;

  const Value constant = clamp(flatten(copying) - call.copyExpertNum, 0, call.constExpertNum - 1);
  const auto ofChoices = [&](OptionalInput table) {
    requireFor("a constant expert", table);
    require::shapeIs(table, Shape{call.constExpertNum, tokenShape[1]});
    return splitAxis(selectAlong(g.loadWide(table), 0, constant), 0, experts.shape());
  };
  const Value alpha1 = ofChoices(call.constExpertAlpha1);
  const Value alpha2 = ofChoices(call.constExpertAlpha2);
  return where(copying >= call.copyExpertNum, alpha1 * x + alpha2 * ofChoices(call.constExpertV), copies);
}

// [tokens, width], or with the tokens on two axes.
Value loadForTokens(Graph& g, Input x, Dims shape) {
  if (x.count() != elementCount(shape) || x.shape()[x.rank() - 1] != shape[1]) require::shapeIs(x, shape);
  return reshape(g.loadWide(x), shape);
}

// In F32.
Value combinedTokens(Graph& g, const TokenReturn& call) {
  const Deployment deployment(call);
  const Shape shape{deployment.tokens, call.expandX.shape()[1]};
  const int64_t shared = deployment.sharedExperts;
  require::sameShape(call.expertScales, call.expertIds);
  const Departures departures = departuresOf(g, deployment, call.expertIds, call.xActiveMask);
  const Returns returns = returnsOf(g, call, deployment);

  const Value turn = concat(
      {loadFront(g, call.expandIdx, call.expertIds.shape()), slice(departures.turn, 1, deployment.choices, shared)}, 1);
  const Value stayed = equal(departures.firstRow, kNowhere);
  const Value row = where(stayed, 0, departures.firstRow + turn) + departures.zeroIfLawful + returns.zeroIfLawful;
  const Value weights = where(equal(departures.experts, kNowhere), 0, g.load(call.expertScales));
  const bool hasOwnExperts = call.copyExpertNum > 0 || call.constExpertNum > 0;
  Value total = combined(
      returns.rows, where(stayed, kNowhere, row), pad(weights, Shape{0, 0}, Shape{0, shared}, Scalar::ofInteger(1)),
      hasOwnExperts ? padAlong(resultsOnTheSpot(g, call, departures.experts, shape), 1, 0, shared) : Value());
  if (call.sharedExpertX) total = total + loadForTokens(g, call.sharedExpertX, shape);
  return total;
}

void storeCombinedAndNormalised(Graph& g, const TokenReturn& call) {
  for (const Operand* tensor : {&call.residualX, &call.gamma, &call.yOut}) requireFor("the norm", *tensor);
  const Value total = unsqueeze(combinedTokens(g, call), 1);
  require::shapeIs(call.residualX, total.shape());
  require::shapeIs(call.gamma, Shape{total.extent(2)});
  const Value x = total + g.loadWide(call.residualX);
  const Normalised y = rmsNorm(x, 1, g.loadWide(call.gamma), call.normEps);
  storeWhole(y.values, call.yOut);
  if (call.rstdOut) storeWhole(y.reciprocalDeviation, call.rstdOut);
  storeWhole(x, call.xOut);
}

}  // namespace

extern constexpr Rules aclnnMoeDistributeCombineRules{
    kAccumulated,
    {rule::dtypes("expandX", {.any = kSingleOrHalf, .chips = kHalves}),
     rule::sameDType("expandX xOut sharedExpertX oriX constExpertAlpha1 constExpertAlpha2 constExpertV"),
     rule::dtypes("epSendCounts tpSendCounts", {DType::kI32}), rule::like(kDeploymentRules),
     rule::rank("epSendCounts", 1), rule::ranks("sharedExpertX", 2, 3), rule::oneOf("commQuantMode", {0, 2}),
     rule::range("outDtype groupListType", 0, 0), rule::absent("activationScale weightScale groupList")}};
extern constexpr Rules aclnnMoeDistributeCombineV2Rules = aclnnMoeDistributeCombineRules;
extern constexpr Rules aclnnMoeDistributeCombineV3Rules = aclnnMoeDistributeCombineRules;
extern constexpr Rules aclnnMoeDistributeCombineV4Rules = aclnnMoeDistributeCombineRules;

void aclnnMoeDistributeCombine(Graph& g, const TokenReturn& call) { storeWhole(combinedTokens(g, call), call.xOut); }
void aclnnMoeDistributeCombineV2(Graph& g, const TokenReturn& call) { aclnnMoeDistributeCombine(g, call); }
void aclnnMoeDistributeCombineV3(Graph& g, const TokenReturn& call) { aclnnMoeDistributeCombine(g, call); }
void aclnnMoeDistributeCombineV4(Graph& g, const TokenReturn& call) { aclnnMoeDistributeCombine(g, call); }

extern constexpr Rules aclnnMoeDistributeCombineAddRmsNormRules{
    kAccumulated,
    {rule::like(aclnnMoeDistributeCombineRules), rule::dtypes("expandX", {DType::kBF16}).on(k910B),
     rule::sameDType("expandX residualX gamma yOut"), rule::dtypes("rstdOut", {DType::kF32}),
     rule::range("normEps", 0)}};
extern constexpr Rules aclnnMoeDistributeCombineAddRmsNormV2Rules = aclnnMoeDistributeCombineAddRmsNormRules;

void aclnnMoeDistributeCombineAddRmsNorm(Graph& g, const TokenReturn& call) { storeCombinedAndNormalised(g, call); }
void aclnnMoeDistributeCombineAddRmsNormV2(Graph& g, const TokenReturn& call) { storeCombinedAndNormalised(g, call); }

}  // namespace foothill::ops
