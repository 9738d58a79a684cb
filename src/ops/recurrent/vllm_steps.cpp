// The gates of the gated delta rule, and its steps while vLLM-Ascend decodes.
#include "math/axis.h"
#include "math/checks.h"
#include "math/delta_rule.h"
#include "math/indexed.h"
#include "ops/common/definition.h"
#include "ops/recurrent/calls.h"

namespace foothill::ops {
namespace {

// Of the tokens that are not `real`, these leave the state as it is and give 0.
DeltaRuleInputs loadRealTokens(Graph& g, const RecurrentDeltaCall& call, Value real) {
  const Dims keys = call.query.shape(), values = call.value.shape();
  require::sameShape(call.key, call.query);
  require::shapeIs(call.value, Shape{keys[0], values[1], values[2]});
  if (values[1] % keys[1] != 0) refuse("value has {} heads, but must have a multiple of key's {}", values[1], keys[1]);
  const auto load = [&](OptionalInput given, Dims shape, double otherwise = 0) {
    if (given) require::shapeIs(given, shape);
    return where(withUnitAxes(real, shape.size() - 1),
                 given ? g.loadWide(given) : full(g, shape, otherwise, DType::kF32), 0);
  };
  const Value logDecay = unsqueeze(load(call.g, values.part(0, 2)), 2);
  return {.query = load(call.query, keys),
          .key = load(call.key, keys),
          .value = load(call.value, values),
          .beta = load(call.beta, values.part(0, 2), 1),
          .decay = exp(call.gk ? logDecay + load(call.gk, Shape{keys[0], values[1], keys[2]}) : logDecay)};
}

}  // namespace

extern constexpr Rules aclnnRecurrentGatedDeltaRuleOfVllmRules{
    kAccumulated,
    {rule::dtypes("query beta stateRef out", kSingleOrHalf), rule::sameDType("query key value"),
     rule::dtypes("g gk", {DType::kF32}), rule::dtypes("actualSeqLengths ssmStateIndices numAcceptedTokens", kIndices),
     rule::rank("query key value", 3), rule::rank("stateRef", 4), rule::rank("actualSeqLengths ssmStateIndices", 1),
     rule::notEmpty("query value stateRef ssmStateIndices"), rule::extent("actualSeqLengths", 0, 2, kNoLimit)}};
void aclnnRecurrentGatedDeltaRuleOfVllm(Graph& g, const RecurrentDeltaCall& call) {
  const Dims keys = call.query.shape(), values = call.value.shape();
  const int64_t tokens = keys[0], batch = call.actualSeqLengths.count() - 1;
  require::sameShape(call.out, call.value);
  require::shapeIs(call.stateRef, Shape{call.stateRef.shape()[0], values[1], values[2], keys[2]});

  // The skipped tokens count as a first sequence, on state 0, and those at the end prolong the last that has any. So
  // each of them writes a state again that is already there.
  const Value lengths = g.load(call.actualSeqLengths, DType::kI64), sums = scan(FOOTHILL_REDUCTION_SUM, lengths, 0);
  const Value ends =
      checked(sums, (lengths >= 0) & (lengths <= tokens) & (sums <= tokens), FOOTHILL_REQUIREMENT_SEQUENCE);
  const Value skipped = pick(ends, 0, 0), total = pick(ends, 0, batch), places = iota(g, tokens);
  const auto slotsAt = [&](Value at, Value wanted) {
    return where(wanted, selectAlong(g.load(call.ssmStateIndices), 0, where(wanted, at, 0)), 0);
  };
  const Value isSequence = (iota(g, batch + 1) > 0) & (lengths > 0);
  Value first = ends - lengths;
  if (call.numAcceptedTokens) {
    require::shapeIs(call.numAcceptedTokens, Shape{batch});
    const Value accepted = padAlong(g.load(call.numAcceptedTokens, DType::kI64), 0, 1, 0);
    const Value fits = (accepted >= 1) & (accepted <= call.ssmStateIndices.count());
    first = first + checked(accepted, ~isSequence | fits, FOOTHILL_REQUIREMENT_SEQUENCE) - 1;
  }

  DeltaRuleInputs in = loadRealTokens(g, call, (places >= skipped) & (places < total));
  const Value cache = g.load(call.stateRef), lastReal = minimum(places, total - 1);
  in.initial = selectAlong(cache, 0, slotsAt(first, isSequence));
  in.ends = where(equal(ends, total), tokens, ends);
  const DeltaRuleResults results = deltaRule(in, StatesAfter::kToken);
  g.store(updateAlong(cache, 0, slotsAt(lastReal, lastReal >= skipped), results.states, FOOTHILL_REDUCE_REPLACE),
          call.stateRef);
  g.store(results.out * call.scaleValue, call.out);
}

extern constexpr Rules aclnnFusedGdnGatingRules{
    kFunction,
    {rule::dtypes("aLog a dtBias", kSingleOrHalf), rule::sameDType("a b betaOut"), rule::dtypes("gOut", {DType::kF32}),
     rule::rank("a", 2), rule::above("beta", 0)}};
void aclnnFusedGdnGating(Graph& g, Input aLog, Input a, Input b, Input dtBias, float beta, float threshold, Output gOut,
                         Output betaOut) {
  require::sameShape(b, a);
  for (const Operand* each : {&aLog, &dtBias}) require::shapeIs(*each, a.shape().part(1, 2));
  for (const Operand* each : {&gOut, &betaOut}) require::shapeIs(*each, Shape{1, a.shape()[0], a.shape()[1]});
  const Value x = g.loadWide(a) + g.loadWide(dtBias), steep = x * beta;
  const Value logDecay = -exp(g.loadWide(aLog)) * where(steep > threshold, x, softplus(steep) / beta);
  const Value share = sigmoid(g.loadWide(b));
  g.store(logDecay, gOut);
  g.store(share, betaOut);
}

}  // namespace foothill::ops
