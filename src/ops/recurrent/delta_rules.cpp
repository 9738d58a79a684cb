#include "math/axis.h"
#include "math/checks.h"
#include "math/delta_rule.h"
#include "math/indexed.h"
#include "ops/recurrent/calls.h"

namespace foothill::ops {
namespace {

constexpr Rules kDeltaRules{
    kAccumulated,
    {rule::dtypes("query", {.any = kSingleOrHalf, .chips = {DType::kBF16}}),
     rule::sameDType("query key value beta out"), rule::dtypes("g", DTypeSet{DType::kF32}),
     rule::dtypes("actualSeqLengths", {.any = kIndices, .chips = {DType::kI32}}), rule::rank("query key value", 3),
     rule::rank("actualSeqLengths", 1), rule::notEmpty("query value actualSeqLengths")}};

// All but the initial states.
DeltaRuleInputs deltaInputsOf(Graph& g, const auto& call, OptionalInput gk, Input states) {
  const Dims keys = call.query.shape(), values = call.value.shape();
  const int64_t tokens = keys[0];
  require::sameShape(call.key, call.query);
  require::shapeIs(call.value, Shape{tokens, values[1], values[2]});
  require::sameShape(call.out, call.value);
  require::shapeIs(states, Shape{states.shape()[0], values[1], values[2], keys[2]});
  DeltaRuleInputs in{g.loadWide(call.query), g.loadWide(call.key), g.loadWide(call.value)};
  if (values[1] % keys[1] != 0) refuse("value has {} heads, but must have a multiple of key's {}", values[1], keys[1]);

  const auto perHead = [&](OptionalInput given, double otherwise) {
    if (!given) return full(g, values.part(0, 2), otherwise, DType::kF32);
    require::shapeIs(given, values.part(0, 2));
    return g.loadWide(given);
  };
  in.beta = perHead(call.beta, 1);
  const Value logDecay = unsqueeze(perHead(call.g, 0), 2);
  if (gk) require::shapeIs(gk, Shape{tokens, values[1], keys[2]});
  in.decay = exp(gk ? logDecay + g.loadWide(gk) : logDecay);

  const Value lengths = g.load(call.actualSeqLengths, DType::kI64), ends = scan(FOOTHILL_REDUCTION_SUM, lengths, 0);
  const Value isLast = equal(iota(g, lengths.count()), lengths.count() - 1);
  in.ends = checked(ends, (lengths >= 0) & (lengths <= tokens) & (ends <= tokens) & (~isLast | equal(ends, tokens)),
                    FOOTHILL_REQUIREMENT_SEQUENCE);
  return in;
}

}  // namespace

extern constexpr Rules aclnnRecurrentGatedDeltaRuleRules{
    kAccumulated,
    {rule::like(kDeltaRules), rule::dtypes("stateRef", {.any = kSingleOrHalf, .chips = {DType::kBF16}}),
     rule::dtypes("gk", DTypeSet{DType::kF32}),
     rule::dtypes("ssmStateIndices numAcceptedTokens", {.any = kIndices, .chips = {DType::kI32}}),
     rule::rank("stateRef", 4), rule::extent("query value", 1, 1, 256).on(kChips),
     rule::extent("query value", 2, 1, 512).on(kChips)}};
void aclnnRecurrentGatedDeltaRule(Graph& g, const RecurrentDeltaCall& call) {
  DeltaRuleInputs in = deltaInputsOf(g, call, call.gk, call.stateRef);
  const int64_t tokens = in.value.extent(0);
  require::shapeIs(call.ssmStateIndices, Shape{tokens});
  const Value starts = padAlong(in.ends, 0, 1, -1), lengths = in.ends - starts;
  Value first = starts;
  if (call.numAcceptedTokens) {
    require::sameShape(call.numAcceptedTokens, call.actualSeqLengths);
    const Value accepted = where(lengths > 0, g.load(call.numAcceptedTokens, DType::kI64), 1);
    first = checked(starts + accepted - 1, (accepted >= 1) & (accepted <= maximum(lengths, 1)),
                    FOOTHILL_REQUIREMENT_SEQUENCE);
  }
  const Value slots = g.load(call.ssmStateIndices), cache = g.load(call.stateRef);
  in.initial = selectAlong(cache, 0, selectAlong(slots, 0, minimum(first, tokens - 1)));
  const DeltaRuleResults results = deltaRule(in, StatesAfter::kToken);
  g.store(updateAlong(cache, 0, slots, results.states, FOOTHILL_REDUCE_REPLACE), call.stateRef);
  g.store(results.out * call.scaleValue, call.out);
}

extern constexpr Rules aclnnChunkGatedDeltaRuleRules{
    kAccumulated,
    {rule::like(kDeltaRules),
     rule::dtypes("initialState",
                  {.any = kSingleOrHalf, .ascend910B = {DType::kBF16}, .ascend950 = {DType::kBF16, DType::kF32}}),
     rule::sameDType("initialState finalState"), rule::rank("initialState", 4),
     rule::extent("query value", 1, 1, 64).on(kChips), rule::extent("query value", 2, 1, 128).on(kChips)}};
void aclnnChunkGatedDeltaRule(Graph& g, const ChunkDeltaCall& call) {
  DeltaRuleInputs in = deltaInputsOf(g, call, {}, call.initialState);
  require::shapeIs(call.actualSeqLengths, call.initialState.shape().part(0, 1));
  require::sameShape(call.finalState, call.initialState);
  in.initial = g.load(call.initialState);
  const DeltaRuleResults results = deltaRule(in, StatesAfter::kSequence);
  g.store(results.states, call.finalState);
  g.store(results.out * call.scaleValue, call.out);
}

}  // namespace foothill::ops
