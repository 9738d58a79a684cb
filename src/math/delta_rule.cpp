#include "math/delta_rule.h"

#include <vector>

#include "ir/layout.h"
#include "math/axis.h"
#include "math/bisection.h"
#include "math/indexed.h"
#include "math/pointwise.h"

namespace foothill {
namespace {

std::array<Value, 2> tokenByToken(const DeltaRuleInputs& in, StatesAfter kept) {
  Graph& g = *in.value.graph;
  const int64_t tokens = in.value.extent(0), heads = in.value.extent(1);
  const Value sequences = placesAmong(in.ends, iota(g, tokens), AmongEquals::kLast);
  const Value starts = padAlong(in.ends, 0, 1, -1);
  const Value begins = equal(selectAlong(starts, 0, sequences), iota(g, tokens));
  const Value keyHeads = iota(g, heads) / (heads / in.key.extent(1));
  const Value queries = selectAlong(in.query, 1, keyHeads), keys = selectAlong(in.key, 1, keyHeads);

  std::vector<Value> outs, states;
  Value s = g.constant(0, DType::kF32);
  for (int64_t t = 0; t < tokens; ++t) {
    const auto now = [&](Value x, int newAxis) { return unsqueeze(slice(x, 0, t, 1), newAxis); };
    s = where(pick(begins, 0, t), wide(selectAlong(in.initial, 0, slice(sequences, 0, t, 1))), s) * now(in.decay, 2);
    s = s + withUnitAxes(now(in.beta, 2), 1) * (now(in.value, 3) - sum(s * now(keys, 2), 3)) * now(keys, 2);
    outs.push_back(pick(sum(s * now(queries, 2), 3), 3, 0));
    states.push_back(cast(s, in.initial.dtype()));
  }
  const Value out = concat(outs, 0), all = concat(states, 0);
  if (kept == StatesAfter::kToken) return {out, all};
  return {out, where(withUnitAxes(in.ends > starts, 3), selectAlong(all, 0, maximum(in.ends - 1, 0)), in.initial)};
}

}  // namespace

DeltaRuleResults deltaRule(const DeltaRuleInputs& in, StatesAfter kept) {
  Shape shape(in.initial.shape());
  if (kept == StatesAfter::kToken) shape[0] = in.value.extent(0);
  const auto [out, states] =
      composite<2>(FOOTHILL_OP_DELTA_RULE, {in.query, in.key, in.value, in.beta, in.decay, in.initial, in.ends},
                   {{DType::kF32, in.value.shape()}, {in.initial.dtype(), shape}}, {static_cast<int64_t>(kept)},
                   [&] { return tokenByToken(in, kept); });
  return {out, states};
}

}  // namespace foothill
