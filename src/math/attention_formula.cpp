#include "math/attention_formula.h"

#include <algorithm>
#include <limits>

#include "ir/layout.h"
#include "math/axis.h"
#include "math/indexed.h"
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

// a^T b for [B, H, S, n] and [B, H, S, m], summed over the heads of each group.
Value sumOverGroup(Value a, Value b, int64_t groups) {
  const auto stacked = [&](Value x) {
    return reshape(x, Shape{x.extent(0), groups, x.extent(1) / groups * x.extent(2), x.extent(3)});
  };
  return matmul(transpose(stacked(a)), stacked(b), DType::kF32);
}

// x from `first` on along `axis`, amid `fill` up to `extent`.
Value placedAlong(Value x, int axis, int64_t first, int64_t extent, double fill = 0) {
  Shape before{0, 0, 0, 0};
  Shape after = before;
  before[axis] = first;
  after[axis] = extent - first - x.extent(axis);
  return pad(x, before, after, Scalar::ofDouble(fill));
}

// Sequences that are alike, as a batch, with only the keys that their band reaches.
class SequenceBatch {
 public:
  static std::vector<SequenceBatch> allOf(const AttentionTerms& t) {
    const auto count = std::ssize(t.sequences);
    const bool packs = t.arePackedIn(t.query) || (!t.table && t.arePackedIn(t.key.codes));
    const int64_t items = !packs && std::ranges::count(t.sequences, t.sequences[0]) == count ? count : 1;
    std::vector<SequenceBatch> batches;
    Origin origin;
    for (; origin.item < count; origin.item += items) {
      const Sequence& s = t.sequences[static_cast<size_t>(origin.item)];
      batches.push_back({t, s, origin, items});
      origin.query += s.queries;
      origin.key += s.keys;
      origin.score += t.query.extent(1) * s.queries * s.keys;
    }
    return batches;
  }

  Value ofQueries(Value x) const { return ownPart(x, origin_.query, s_.queries); }
  Value values() const { return decoded(t_.value); }
  Value keys() const {
    const Value keys = decoded(t_.key);
    return t_.keyTail ? concat({wide(keys), wide(ofKeys(t_.keyTail))}, 3) : keys;
  }
  // With a column for each of the sequence's keys, or along axis 2 a row.
  Value amongKeys(Value x, int axis) const { return placedAlong(x, axis, firstKey_, s_.keys); }

  Value scores() const {
    Value scores = timesOfGroup(ofQueries(t_.query), transpose(keys())) * t_.scale;
    if (scores.count() == 0) return scores;
    if (t_.bias) {
      const Value bias = wide(ofScores(t_.bias));
      scores = where(equal(bias, kUnseen), kUnseen, scores + bias);
    }
    if (t_.hidden) scores = where(cast(ofScores(t_.hidden), DType::kBool), kUnseen, scores);
    const Value key = iotaAlong(*scores.graph, scores.shape(), 3) + firstKey_;
    const Value ahead = key - iotaAlong(*scores.graph, scores.shape(), 2);
    if (s_.band.lowest > 1 - s_.queries) scores = where(ahead < s_.band.lowest, kUnseen, scores);
    if (s_.band.highest >= s_.keys - 1) return scores;
    return where((ahead > s_.band.highest) & (key >= s_.band.prefix), kUnseen, scores);
  }

  // `bits` has those of all the sequences, or is absent.
  Value afterDropout(Value x, Value bits) const {
    if (!bits || x.count() == 0) return x;
    const Shape shape{items_, t_.query.extent(1), s_.queries, s_.keys};
    const int64_t count = elementCount(shape);
    const int64_t skipped = origin_.score % 8;
    const Value bytes = slice(bits, 0, origin_.score / 8, (skipped + count + 7) / 8);
    const Value kept = reshape(slice(unpackMask(bytes, Shape{skipped + count}), 0, skipped, count), shape);
    return where(slice(kept, 3, firstKey_, keys_), x * (t_.dropout.keep > 0 ? 1 / t_.dropout.keep : 0), 0);
  }

 private:
  // What comes before a sequence.
  struct Origin {
    int64_t item = 0;
    int64_t query = 0;
    int64_t key = 0;
    int64_t score = 0;
  };

  SequenceBatch(const AttentionTerms& t, const Sequence& s, const Origin& origin, int64_t items)
      : t_(t), s_(s), origin_(origin), items_(items), firstKey_(std::clamp<int64_t>(s.band.lowest, 0, s.keys)) {
    const int64_t end = std::max(s.queries + s.band.highest, s.band.prefix);
    keys_ = s.queries == 0 ? 0 : std::clamp(end, firstKey_, s.keys) - firstKey_;
  }

  static Value unlessRepeated(Value x, int axis, int64_t first, int64_t count) {
    return x.extent(axis) == 1 ? x : slice(x, axis, first, count);
  }
  Value ofItems(Value x) const { return unlessRepeated(x, 0, origin_.item, items_); }
  Value ofScores(Value x) const {
    return unlessRepeated(unlessRepeated(ofItems(x), 2, 0, s_.queries), 3, firstKey_, keys_);
  }
  Value ownPart(Value x, int64_t packedBefore, int64_t count) const {
    return slice(ofItems(x), 2, t_.arePackedIn(x) ? packedBefore : 0, count);
  }

  Value ofKeys(Value x) const {
    if (keys_ == 0) {
      return full(*x.graph, Shape{items_, x.extent(1), 0, Cache{x}.width()}, 0, x.dtype());
    }
    if (!t_.table) return flatten(slice(ownPart(x, origin_.key, s_.keys), 2, firstKey_, keys_), 3);
    const int64_t pageKeys = x.extent(2);
    const int64_t firstPage = firstKey_ / pageKeys;
    const int64_t pages = (firstKey_ + keys_ - 1) / pageKeys + 1 - firstPage;
    const Value chosen = flatten(selectAlong(x, 0, flatten(slice(ofItems(t_.table), 1, firstPage, pages))), 3);
    const Value inOrder = flatten(transpose(splitAxis(chosen, 0, Shape{items_, pages}), 1, 2), 2, 3);
    return slice(inOrder, 2, firstKey_ % pageKeys, keys_);
  }

  Value decoded(const Cache& cache) const {
    Value x = ofKeys(cache.codes);
    if (x.dtype() == DType::kI8 || cache.scale) x = cast(x, DType::kF32);
    if (keys_ == 0) return x;
    const auto own = [&](Value factor) { return wide(unlessRepeated(ofItems(factor), 2, firstKey_, keys_)); };
    if (cache.offset) x = x + own(cache.offset);
    return cache.scale ? x * own(cache.scale) : x;
  }

  const AttentionTerms& t_;
  Sequence s_;
  Origin origin_;
  int64_t items_;
  int64_t firstKey_;
  int64_t keys_ = 0;
};

// The batches' rows as those of `model`, which has the queries or the keys.
Value joinedLike(Value model, const AttentionTerms& t, std::vector<Value> parts, double fill = 0) {
  if (t.arePackedIn(model)) return placedAlong(concat(parts, 2), 2, 0, model.extent(2), fill);
  for (Value& part : parts) part = placedAlong(part, 2, 0, model.extent(2), fill);
  return concat(parts, 0);
}

Value dropoutBitsOf(const AttentionTerms& t) {
  if (t.dropout.keep == 1 || t.dropout.bits) return t.dropout.bits;
  return packedMask(t.dropout.seed.value(), Shape{t.scoreCount()}, t.dropout.keep);
}

// From the gradients of all of a batch's scores.
Value biasGradientOf(Value ofScores, const BiasGradient& wanted) {
  if (wanted.byDistance) {
    const int64_t before = wanted.columns - 1;
    const Value shifted = placedAlong(ofScores, 3, before, before + ofScores.extent(2));
    return unsqueeze(pick(sum(diagonal(windows(shifted, 3, wanted.columns, 1), 2, 3), 3), 3, 0), 2);
  }
  return placedAlong(wanted.rows == 1 ? sum(ofScores, 2) : placedAlong(ofScores, 2, 0, wanted.rows), 3, 0,
                     wanted.columns);
}

}  // namespace

Value powersBelow(Value scores, Value max) { return exp(scores - where(equal(max, kUnseen), 0, max)); }

Value sharesOf(Value powers, Value total) { return powers / where(equal(total, 0), 1, total); }

std::array<Value, 3> attentionByFormula(const AttentionTerms& t, DType result) {
  const Value bits = dropoutBitsOf(t);
  const Value sinks = t.sinks ? reshape(wide(t.sinks), Shape{t.sinks.count(), 1, 1}) : Value();
  std::vector<Value> outs;
  std::vector<Value> maxima;
  std::vector<Value> totals;
  for (const SequenceBatch& batch : SequenceBatch::allOf(t)) {
    const Value scores = batch.scores();
    Value max = scores.extent(3) > 0 ? amax(scores, 3)
                                     : full(*scores.graph, spliced(scores.shape(), 3, Shape{1}), kUnseen, DType::kF32);
    if (sinks) max = maximum(max, sinks);
    const Value powers = powersBelow(scores, max);
    const Value total = sinks ? sum(powers, 3) + powersBelow(sinks, max) : sum(powers, 3);
    outs.push_back(timesOfGroup(batch.afterDropout(sharesOf(powers, total), bits), batch.values(), result));
    maxima.push_back(max);
    totals.push_back(total);
  }
  return {joinedLike(t.query, t, outs), joinedLike(t.query, t, maxima, kUnseen), joinedLike(t.query, t, totals)};
}

std::array<Value, 4> attentionGradientsByFormula(const AttentionTerms& t, const ResultRows& rows, DType result,
                                                 const BiasGradient& ofBias) {
  const Value bits = dropoutBitsOf(t);
  const int64_t groups = t.key.codes.extent(1);
  std::vector<Value> ofQueries;
  std::vector<Value> ofKeys;
  std::vector<Value> ofValues;
  std::vector<Value> ofBiases;
  for (const SequenceBatch& batch : SequenceBatch::allOf(t)) {
    const Value dy = batch.ofQueries(rows.dy);
    const Value weights = sharesOf(powersBelow(batch.scores(), batch.ofQueries(rows.max)), batch.ofQueries(rows.sum));
    const Value ofWeights = batch.afterDropout(timesOfGroup(dy, transpose(batch.values())), bits);
    const Value ofScores = weights * (ofWeights - batch.ofQueries(rows.dot));
    ofQueries.push_back(timesOfGroup(ofScores, batch.keys()) * t.scale);
    ofKeys.push_back(batch.amongKeys(sumOverGroup(ofScores, batch.ofQueries(t.query), groups) * t.scale, 2));
    ofValues.push_back(batch.amongKeys(sumOverGroup(batch.afterDropout(weights, bits), dy, groups), 2));
    if (ofBias.rows > 0 && ofBias.columns > 0) ofBiases.push_back(biasGradientOf(batch.amongKeys(ofScores, 3), ofBias));
  }
  const Shape none{std::ssize(t.sequences), t.query.extent(1), ofBias.rows, ofBias.columns};
  return {cast(joinedLike(t.query, t, ofQueries), result), cast(joinedLike(t.key.codes, t, ofKeys), result),
          cast(joinedLike(t.key.codes, t, ofValues), result),
          ofBiases.empty() ? full(*t.query.graph, none, 0, DType::kF32) : concat(ofBiases, 0)};
}

}  // namespace foothill
