#include "math/attention.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "ir/layout.h"
#include "math/axis.h"
#include "math/pointwise.h"
#include "math/products.h"

namespace foothill {
namespace {

constexpr double kUnseen = -std::numeric_limits<double>::infinity();

// [B, H, S, n] times [B, G, n, m], each head with the matrix of its group.
Value timesOfGroup(Value heads, Value groups, DType result = DType::kF32) {
  const int64_t count = groups.extent(1);
  const Value grouped = splitAxis(heads, 1, Shape{count, heads.extent(1) / count});
  return flatten(matmul(grouped, unsqueeze(groups, 2), result), 1, 2);
}

// `earlier` + a^T b for [B, H, S, n] and [B, H, S, m], summed over the heads of each group.
Value addOverGroup(Value earlier, Value a, Value b) {
  const int64_t count = earlier.extent(1);
  const auto stacked = [&](Value x) {
    return reshape(x, Shape{x.extent(0), count, x.extent(1) / count * x.extent(2), x.extent(3)});
  };
  return matmul(transpose(stacked(a)), stacked(b), DType::kF32, earlier);
}

Value scoresOf(const Scoring& s) {
  const Shape shape = s.shape();
  Value scores = timesOfGroup(s.query, transpose(s.key)) * s.scale;
  if (s.bias) scores = where(equal(wide(s.bias), kUnseen), kUnseen, scores + wide(s.bias));
  if (s.hidden) scores = where(cast(s.hidden, DType::kBool), kUnseen, scores);
  const Value ahead = iotaAlong(*scores.graph, shape, 3) - iotaAlong(*scores.graph, shape, 2);
  if (s.band.lowest > 1 - shape[2]) scores = where(ahead < s.band.lowest, kUnseen, scores);
  if (s.band.highest < shape[3] - 1) scores = where(ahead > s.band.highest, kUnseen, scores);
  return scores;
}

// The softmax of the scores, with zeros where a query sees no key. Fills in max and sum if they are absent.
Value weightsOf(const Scoring& scoring, Value& max, Value& total) {
  const Value scores = scoresOf(scoring);
  if (!max) max = amax(scores, -1);
  const Value powers = exp(scores - where(equal(max, kUnseen), 0, max));
  if (!total) total = sum(powers, -1);
  return powers / where(equal(total, 0), 1, total);
}

Value afterDropout(Value x, const WeightDropout& dropout) {
  return dropout.kept ? where(dropout.kept, x * dropout.factor, 0) : x;
}

// Some of the queries, and the keys that their band reaches.
struct ScoreBlock {
  ScoreBlock(const Scoring& whole, int64_t firstQuery, int64_t queries)
      : shape(whole.shape()),
        firstQuery(firstQuery),
        queries(queries),
        firstKey(std::clamp<int64_t>(firstQuery + whole.band.lowest, 0, shape[3] - 1)),
        keys(std::clamp<int64_t>(firstQuery + queries + whole.band.highest, firstKey + 1, shape[3]) - firstKey) {}

  Value ofQueries(Value x) const { return x ? slice(x, 2, firstQuery, queries) : x; }
  Value ofKeys(Value x) const { return slice(x, 2, firstKey, keys); }
  Value ofScores(Value x) const { return x ? slice(ofQueries(broadcastTo(x, shape)), 3, firstKey, keys) : x; }
  Scoring of(const Scoring& s) const {
    const Band band{s.band.lowest + firstQuery - firstKey, s.band.highest + firstQuery - firstKey};
    return {ofQueries(s.query), ofKeys(s.key), s.scale, ofScores(s.bias), ofScores(s.hidden), band};
  }
  // `all`, with `some` in place of this block's keys, which lie along `axis`.
  Value amongKeys(Value all, Value some, int axis) const {
    const int64_t end = firstKey + keys;
    return concat({slice(all, axis, 0, firstKey), some, slice(all, axis, end, shape[3] - end)}, axis);
  }

  Shape shape;
  int64_t firstQuery;
  int64_t queries;
  int64_t firstKey;
  int64_t keys;
};

// Those of the keys, which still lack the scale, and of the values are added to the earlier ones by their products. A
// chain of sums would be fused, and keep all of its terms in memory.
AttentionGradients gradientsAtOnce(const Scoring& s, Value value, const WeightDropout& dropout, Attended forward,
                                   Value outGradient, Value earlierOfKeys, Value earlierOfValues) {
  const Value weights = weightsOf(s, forward.max, forward.sum);
  const Value ofWeights = afterDropout(timesOfGroup(outGradient, transpose(value)), dropout);
  const Value common = sum(forward.out ? wide(outGradient) * wide(forward.out) : weights * ofWeights, -1);
  const Value ofScores = weights * (ofWeights - common);
  return {timesOfGroup(ofScores, s.key) * s.scale, addOverGroup(earlierOfKeys, ofScores, s.query),
          addOverGroup(earlierOfValues, afterDropout(weights, dropout), outGradient), ofScores};
}

}  // namespace

Value quarterTurn(Value x, int64_t span) {
  if (x.count() == 0) return x;
  const Value runs = splitAxis(x, -1, Shape{x.extent(-1) / (2 * span), 2, span});
  return reshape(concat({-slice(runs, -2, 1, 1), slice(runs, -2, 0, 1)}, -2), x.shape());
}

Value rope(Value x, Value cos, Value sin, int64_t span) {
  return composite(FOOTHILL_OP_ROPE, {x, cos, sin}, {x.dtype(), x.shape()}, {span},
                   [&] { return cast(wide(x) * wide(cos) + quarterTurn(wide(x), span) * wide(sin), x.dtype()); });
}

Attended attention(const Scoring& s, Value value, const WeightDropout& dropout) {
  Graph& g = *value.graph;
  const DType dtype = s.query.dtype();
  const Shape scores = s.shape();
  const Shape out = spliced(scores, 3, Shape{value.extent(3)});
  const Shape rows = spliced(scores, 3, Shape{1});
  if (isEmpty(scores)) {
    return {full(g, out, 0, dtype), full(g, rows, kUnseen, DType::kF32), full(g, rows, 0, DType::kF32)};
  }
  const auto formula = [&] {
    Value max;
    Value sum;
    const Value weights = afterDropout(weightsOf(s, max, sum), dropout);
    return std::array{timesOfGroup(weights, value, dtype), max, sum};
  };
  const auto forEachScore = [&](Value x) { return x ? broadcastTo(x, scores) : x; };
  const auto [attended, max, sum] =
      dropout.kept || s.key.count() == 0 || value.count() == 0
          ? formula()
          : composite<3>(
                FOOTHILL_OP_ATTENTION,
                {s.query, s.key, value, g.constant(s.scale, DType::kF32), forEachScore(s.bias), forEachScore(s.hidden)},
                {{dtype, out}, {DType::kF32, rows}, {DType::kF32, rows}}, {s.band.lowest, s.band.highest}, formula);
  return {attended, max, sum};
}

AttentionGradients attentionGradients(const Scoring& s, Value value, const WeightDropout& dropout,
                                      const Attended& forward, Value outGradient) {
  const Shape scores = s.shape();
  const auto zeros = [&](Dims shape) { return full(*value.graph, shape, 0, DType::kF32); };
  AttentionGradients total{zeros(s.query.shape()), zeros(s.key.shape()), zeros(value.shape()), zeros(scores)};
  if (isEmpty(scores)) return total;
  // Enough queries at a time for their products to run at full speed.
  constexpr int64_t kLeastQueries = 96;
  constexpr int64_t kMostBlocks = 1024;
  const int64_t step = std::max(kLeastQueries, scores[2] / kMostBlocks);
  std::vector<Value> ofQueries;
  std::vector<Value> ofBias;
  for (int64_t first = 0, count = 0; first < scores[2]; first += count) {
    count = scores[2] - first < step * 3 / 2 ? scores[2] - first : step;
    const ScoreBlock block(s, first, count);
    const AttentionGradients part =
        gradientsAtOnce(block.of(s), block.ofKeys(value), {block.ofScores(dropout.kept), dropout.factor},
                        {block.ofQueries(forward.out), block.ofQueries(forward.max), block.ofQueries(forward.sum)},
                        block.ofQueries(outGradient), block.ofKeys(total.key), block.ofKeys(total.value));
    total.key = block.amongKeys(total.key, part.key, 2);
    total.value = block.amongKeys(total.value, part.value, 2);
    ofQueries.push_back(part.query);
    ofBias.push_back(block.amongKeys(block.ofQueries(total.bias), part.bias, 3));
  }
  return {concat(ofQueries, 2), total.key * s.scale, total.value, concat(ofBias, 2)};
}

}  // namespace foothill
