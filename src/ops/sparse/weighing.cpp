#include "ops/sparse/weighing.h"

#include "math/attention_formula.h"
#include "math/axis.h"

namespace foothill::ops {

Weighed weighed(Value scores, Value sinks) {
  const Value max = sinks ? maximum(amax(scores, -1), sinks) : amax(scores, -1);
  const Value powers = powersBelow(scores, max);
  const Value total = sinks ? sum(powers, -1) + powersBelow(sinks, max) : sum(powers, -1);
  return {sharesOf(powers, total), max, total};
}

Value sharesAgain(Value scores, Value seen, Value max, Value sum) {
  return where(seen, sharesOf(powersBelow(scores, max), sum), 0);
}

Scoring Scoring::load(const Sequences& sequences, Input query, Input key, double scale) {
  const Value keys = sequences.loadKeys(key);
  return {{{sequences.loadQueries(query, keys), keys}}, scale};
}

void Scoring::addRotary(const Sequences& sequences, OptionalInput queryRope, OptionalInput keyRope) {
  requireBothOrNeither(queryRope, keyRope);
  if (!isFilled(queryRope)) return;
  const Part rotary{sequences.loadLike(queryRope, queries()), sequences.loadKeysLike(keyRope, keys())};
  require::within("the head size of keyRope", rotary.keys.extent(3), rotary.queries.extent(3),
                  rotary.queries.extent(3));
  parts.push_back(rotary);
}

Value Scoring::loadSinksOfHeads(OptionalInput sinks) const {
  const Shape shape{queries().extent(1), queries().extent(2), 1};
  const Value line = loadSinks(*queries().graph, sinks, elementCount(shape));
  return line ? reshape(wide(line), shape) : line;
}

ElementsOfKey Scoring::elements(Value values) const {
  ElementsOfKey counts{queries().extent(1) * queries().extent(2), values ? values.extent(2) * values.extent(3) : 0};
  for (const Part& part : parts) counts.read += part.keys.extent(2) * part.keys.extent(3);
  return counts;
}

Value Scoring::scores(const KeySelection& s) const {
  Value total;
  for (const Part& part : parts) {
    const Value products = KeySelection::times(s.ofRows(part.queries), transpose(s.read(part.keys)));
    total = total ? total + products : products;
  }
  return where(s.seen, total * scale, kUnseenScore);
}

void AttendedRows::add(const KeySelection& s, const Weighed& weights, Value values) {
  const bool roundsShares = values.graph->chip() != Chip::kAny;
  outs_.push_back(
      KeySelection::times(roundsShares ? cast(weights.shares, values.dtype()) : weights.shares, s.cleaned(values)));
  maxima_.push_back(weights.max);
  sums_.push_back(weights.sum);
}

Attended SelectedAttention::forward(Value sinks) const {
  AttendedRows rows;
  sequences.forSelected(blocks, blockSize, scoring.elements(values), [&](const KeySelection& s) {
    const Weighed weights = weighed(scoring.scores(s), sinks);
    rows.add(s, weights, s.read(values));
  });
  return rows.all();
}

SelectedAttention::Gradients SelectedAttention::backward(const Attended& given, Value outGradient) const {
  const auto zerosLike = [](Value x) { return full(*x.graph, x.shape(), 0, DType::kF32); };
  Gradients totals{{}, zerosLike(values)};
  for (const Scoring::Part& part : scoring.parts) totals.parts.push_back({{}, zerosLike(part.keys)});
  std::vector<std::vector<Value>> ofQueries(scoring.parts.size());
  ElementsOfKey elements = scoring.elements(values);
  elements.totals = elementCount(Shape{values.extent(0), values.extent(1), elements.read});
  const Value dots = sum(wide(outGradient) * wide(given.out), 3);

  sequences.forSelected(blocks, blockSize, elements, [&](const KeySelection& s) {
    const Value scores = scoring.scores(s);
    const Value shares =
        given.max ? sharesAgain(scores, s.seen, s.ofRows(given.max), s.ofRows(given.sum)) : weighed(scores).shares;
    const Value dy = s.ofRows(outGradient);
    const Value ofShares = KeySelection::times(dy, transpose(s.read(values)));
    const Value ofProducts = where(s.seen, shares * (ofShares - s.ofRows(dots)) * scoring.scale, 0);
    totals.values = s.added(totals.values, s.sumsForKeys(shares, dy));
    for (size_t which = 0; which < scoring.parts.size(); ++which) {
      const Scoring::Part& part = scoring.parts[which];
      ofQueries[which].push_back(KeySelection::times(ofProducts, s.cleaned(s.read(part.keys))));
      Value& ofKeys = totals.parts[which].keys;
      ofKeys = s.added(ofKeys, s.sumsForKeys(ofProducts, s.ofRows(part.queries)));
    }
  });
  for (size_t which = 0; which < ofQueries.size(); ++which) totals.parts[which].queries = concat(ofQueries[which], 0);
  return totals;
}

Value loadBlocks(const Sequences& sequences, Input indices, Value keys) {
  return sequences.loadRows(indices,
                            Shape{keys.extent(2), atLeastRank1(sequences.graph().strided(indices)).extent(-1)});
}

Value loadResult(const SelectedAttention& attention, Input x) {
  const Value heads = attention.sequences.loadLike(x, attention.scoring.queries());
  if (heads.extent(3) != attention.values.extent(3)) {
    refuse("{} has shape {}, but must have the head size of value, {}", x.name(), x.shape(),
           attention.values.extent(3));
  }
  return heads;
}

}  // namespace foothill::ops
