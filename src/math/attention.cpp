#include "math/attention.h"

#include <algorithm>

#include "base/error.h"
#include "ir/layout.h"
#include "math/attention_formula.h"
#include "math/axis.h"
#include "math/pointwise.h"

namespace foothill {
namespace {

bool hasEmptyOperand(const AttentionTerms& t) {
  return t.query.count() == 0 || t.key.codes.count() == 0 || t.value.codes.count() == 0;
}

bool hasAlikeSequences(const AttentionTerms& t) {
  return !t.arePackedIn(t.query) && std::ranges::count(t.sequences, t.sequences[0]) == std::ssize(t.sequences);
}

// Whether the node Attention says it all.
bool isPlainAttention(const AttentionTerms& t, DType result) {
  const Value key = t.key.codes;
  const Sequence& s = t.sequences[0];
  const bool whole = hasAlikeSequences(t) && !t.arePackedIn(key) && s.queries == t.query.extent(2) &&
                     s.keys == key.extent(2) && s.band.prefix == 0;
  const bool alike = t.query.dtype() == result && key.dtype() == result && t.value.codes.dtype() == result;
  return whole && alike && t.dropout.keep == 1 && !t.sinks && !t.table && !t.keyTail && !t.key.scale && !t.value.scale;
}

// `numbers`, and then those of the sequences.
std::vector<int64_t> withSequences(std::vector<int64_t> numbers, const AttentionTerms& t) {
  for (const Sequence& s : std::span(t.sequences).first(hasAlikeSequences(t) ? 1 : t.sequences.size())) {
    numbers.insert(numbers.end(), {s.queries, s.keys, s.band.lowest, s.band.highest, s.band.prefix});
  }
  return numbers;
}

// The inputs keep, keptBits, seed and offset.
std::array<Value, 4> dropoutInputs(Graph& g, const WeightDropout& dropout) {
  if (dropout.keep == 1) return {};
  const Value keep = g.constant(dropout.keep, DType::kF32);
  if (dropout.bits) return {keep, dropout.bits};
  return {keep, {}, dropout.seed.value().seed, dropout.seed.value().offset};
}

}  // namespace

int64_t AttentionTerms::scoreCount() const {
  __int128_t count = 0;
  for (const Sequence& s : sequences) {
    count += std::min<__int128_t>(__int128_t{query.extent(1)} * s.queries, INT64_MAX) * s.keys;
    if (count > INT64_MAX / 2) refuse("there are more than {} scores, which is too many for dropout", INT64_MAX / 2);
  }
  return static_cast<int64_t>(count);
}

AttentionTerms atLongest(AttentionTerms t) {
  Sequence longest{t.query.extent(2), t.keyRoom()};
  const auto limit = [](int64_t& length, Value x, int axis) {
    if (x && x.extent(axis) != 1) length = std::min(length, x.extent(axis));
  };
  for (const Value ofScores : {t.bias, t.hidden}) {
    limit(longest.queries, ofScores, 2);
    limit(longest.keys, ofScores, 3);
  }
  for (const Value ofKeys : {t.key.scale, t.key.offset, t.value.scale, t.value.offset}) limit(longest.keys, ofKeys, 2);
  // A band that hides something takes more nodes.
  if (longest.queries > 2 && longest.keys > 2) longest.band = {2 - longest.queries, longest.keys - 2};
  Sequence left{t.query.extent(2), t.keyRoom()};
  for (Sequence& s : t.sequences) {
    s = {std::min(longest.queries, left.queries), std::min(longest.keys, left.keys), longest.band};
    if (t.arePackedIn(t.query)) left.queries -= s.queries;
    if (!t.table && t.arePackedIn(t.key.codes)) left.keys -= s.keys;
  }
  if (t.dropout.bits) t.dropout.bits = full(*t.query.graph, Shape{maskBytes(Shape{t.scoreCount()})}, 0, DType::kU8);
  return t;
}

Attended attention(const AttentionTerms& t, DType result) {
  Graph& g = *t.query.graph;
  const Shape outShape = spliced(t.query.shape(), 3, Shape{t.value.width()});
  const Shape rows = spliced(outShape, 3, Shape{1});
  if (t.sequences.empty()) {
    return {full(g, outShape, 0, result), full(g, rows, 0, DType::kF32), full(g, rows, 0, DType::kF32)};
  }
  const std::array<Result, 3> results{{{result, outShape}, {DType::kF32, rows}, {DType::kF32, rows}}};
  const Value scale = g.constant(t.scale, DType::kF32);
  const auto formula = [&] { return attentionByFormula(t, result); };
  const auto plain = [&] {
    const Shape scores = spliced(rows, 3, Shape{t.sequences[0].keys});
    const auto forEachScore = [&](Value x) {
      if (!x) return x;
      for (const int axis : {2, 3}) x = slice(x, axis, 0, std::min(x.extent(axis), scores[axis]));
      return broadcastTo(x, scores);
    };
    return composite<3>(FOOTHILL_OP_ATTENTION,
                        {t.query, t.key.codes, t.value.codes, scale, forEachScore(t.bias), forEachScore(t.hidden)},
                        results, {t.sequences[0].band.lowest, t.sequences[0].band.highest}, formula);
  };
  const auto general = [&] {
    const auto [keep, bits, seed, offset] = dropoutInputs(g, t.dropout);
    return composite<3>(FOOTHILL_OP_SEQUENCE_ATTENTION,
                        {t.query, t.key.codes, t.value.codes, scale, t.bias, t.hidden, keep, bits, seed, offset,
                         t.sinks, t.table, t.keyTail, t.key.scale, t.key.offset, t.value.scale, t.value.offset},
                        results, withSequences({}, t), formula);
  };
  const auto [out, max, sum] = hasEmptyOperand(t) ? formula() : isPlainAttention(t, result) ? plain() : general();
  return {out, max, sum};
}

AttentionGradients attentionGradients(const AttentionTerms& t, Attended forward, Value outGradient, DType result,
                                      const BiasGradient& ofBias) {
  Graph& g = *t.query.graph;
  const Shape biasShape{std::ssize(t.sequences), t.query.extent(1), ofBias.rows, ofBias.columns};
  if (t.sequences.empty()) {
    const auto zerosLike = [&](Value x, DType dtype) { return x ? full(g, x.shape(), 0, dtype) : x; };
    return {zerosLike(t.query, result), zerosLike(t.key.codes, result), zerosLike(t.value.codes, result),
            full(g, biasShape, 0, DType::kF32), zerosLike(t.sinks, DType::kF32)};
  }
  if (!forward.out || !forward.max) {
    const Attended again = attention(t, DType::kF32);
    forward = forward.max ? Attended{again.out, forward.max, forward.sum}
                          : Attended{forward.out ? forward.out : again.out, again.max, again.sum};
  }
  const ResultRows rows{outGradient, forward.max, forward.sum, sum(wide(outGradient) * wide(forward.out), 3)};
  const auto formula = [&] { return attentionGradientsByFormula(t, rows, result, ofBias); };
  const auto [keep, bits, seed, offset] = dropoutInputs(g, t.dropout);
  const auto [ofQuery, ofKey, ofValue, ofScores] =
      hasEmptyOperand(t) ? formula()
                         : composite<4>(FOOTHILL_OP_SEQUENCE_ATTENTION_GRAD,
                                        {t.query, t.key.codes, t.value.codes, g.constant(t.scale, DType::kF32), rows.dy,
                                         rows.max, rows.sum, rows.dot, t.bias, t.hidden, keep, bits, seed, offset},
                                        {{result, t.query.shape()},
                                         {result, t.key.codes.shape()},
                                         {result, t.value.codes.shape()},
                                         {DType::kF32, biasShape}},
                                        withSequences({ofBias.byDistance ? 1 : 0}, t), formula);
  Value ofSinks;
  if (t.sinks) {
    const Value shares =
        sharesOf(powersBelow(reshape(wide(t.sinks), Shape{t.sinks.count(), 1, 1}), rows.max), rows.sum);
    // Queries outside the sequences have a sum of 0.
    ofSinks = flatten(-sum(where(equal(rows.sum, 0), 0, shares * rows.dot), Axes::only(0) | Axes::only(2)));
  }
  return {ofQuery, ofKey, ofValue, ofScores, ofSinks};
}

}  // namespace foothill
