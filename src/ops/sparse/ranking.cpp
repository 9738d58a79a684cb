#include "ops/sparse/ranking.h"

#include <algorithm>

#include "math/products.h"

namespace foothill::ops {

Indexer::Indexer(const Sequences& sequences, Input query, Input key, Input weights)
    : sequences_(sequences),
      key_(key),
      terms_(Scoring::load(sequences, query, key, 1)),
      weights_(loadForEachHead(weights)),
      ofKeys_(full(sequences.graph(), keys().shape(), 0, DType::kF32)) {}

Value Indexer::loadForEachHead(Input x) const {
  const Shape heads{terms_.queries().extent(1), terms_.queries().extent(2), 1};
  return splitAxis(wide(sequences_.loadRows(x, Shape{elementCount(heads)})), 1, heads);
}

void Indexer::scaleBy(Input ofQueries, Input ofKeys) {
  queryScales_ = loadForEachHead(ofQueries);
  require::shapeIs(ofKeys, key_.shape().part(0, key_.rank() - 1));
  const Value scales = unsqueeze(sequences_.graph().strided(ofKeys), -1);
  keyScales_ = scales.rank() == 3 ? unsqueeze(scales, 0) : scales;
}

Indexer::Scores Indexer::scoresOf(const KeySelection& s) const {
  const Value chosen = asFloatFactor(bitcast(s.read(keys()), key_.dtype()));
  Value products = KeySelection::times(s.ofRows(terms_.queries()), transpose(chosen));
  if (keyScales_) products = products * s.ofRows(queryScales_) * wide(transpose(s.read(keyScales_)));
  return {chosen, products, where(s.seen, sum(relu(products) * s.ofRows(weights_), 2), kUnseenScore)};
}

void Indexer::addGradient(const KeySelection& s, const Scores& forward, Value ofScores) {
  const Value counts = s.seen & ~(forward.products <= 0);
  ofWeights_.push_back(sum(where(counts, ofScores * forward.products, 0), 3));
  const Value ofProducts = where(counts, ofScores * s.ofRows(weights_), 0);
  ofQueries_.push_back(KeySelection::times(ofProducts, s.cleaned(forward.keys)));
  ofKeys_ = s.added(ofKeys_, s.sumsForKeys(ofProducts, s.ofRows(terms_.queries())));
}

void Indexer::storeGradients(Output ofQueries, Output ofKeys, Output ofWeights) const {
  sequences_.storeHeads(concat(ofQueries_, 0), ofQueries);
  sequences_.storeKeys(ofKeys_, ofKeys);
  sequences_.storeRows(flatten(concat(ofWeights_, 0), 1), ofWeights);
}

Ranked bestPlaces(Value scores, Value limits, int64_t count) {
  const int64_t found = std::min(count, scores.extent(-1));
  const Ranked best = topK(scores, -1, found, true);
  const auto padded = [&](Value x, const Scalar& fill) {
    return pad(x, Shape{0, 0, 0}, Shape{0, 0, count - found}, fill);
  };
  return {padded(best.values, Scalar::ofDouble(kUnseenScore)),
          padded(where(best.indices < limits, best.indices, -1), Scalar::ofInteger(-1))};
}

}  // namespace foothill::ops
