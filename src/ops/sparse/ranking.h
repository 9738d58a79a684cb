#pragma once

#include "math/axis.h"
#include "ops/sparse/weighing.h"

// The scores by which keys are chosen: the sum over a group's heads of weight * relu(query . key).
namespace foothill::ops {

class Indexer {
 public:
  Indexer(const Sequences& sequences, Input query, Input key, Input weights);
  // For queries and keys that are codes, with a scale for each head of each token.
  void scaleBy(Input ofQueries, Input ofKeys);

  Value keys() const { return terms_.keys(); }
  ElementsOfKey elements() const { return terms_.elements(); }

  struct Scores {
    Value keys;
    Value products;
    Value scores;  // [r, G, 1, K]
  };
  Scores scoresOf(const KeySelection& s) const;

  // Chunks come in their order.
  void addGradient(const KeySelection& s, const Scores& forward, Value ofScores);
  void storeGradients(Output ofQueries, Output ofKeys, Output ofWeights) const;

 private:
  Value loadForEachHead(Input x) const;

  const Sequences& sequences_;
  Operand key_;
  Scoring terms_;
  Value weights_;
  Value queryScales_;
  Value keyScales_;
  std::vector<Value> ofQueries_;
  std::vector<Value> ofWeights_;
  Value ofKeys_;
};

// The `count` greatest scores on the last axis and their places, which are -1 from `limits` on. The scores there are
// kUnseenScore.
Ranked bestPlaces(Value scores, Value limits, int64_t count);

}  // namespace foothill::ops
