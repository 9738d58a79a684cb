#pragma once

#include "ops/common/definition.h"

namespace foothill::ops {

// Where the steps of Sinkhorn's iteration lie in the two flat tensors that its gradient reads. This is a 950's order,
// since a caller may fill them itself: the tokens are shared among cores and cut into tiles, and each tile has all its
// steps together, with every line padded to 8 elements.
class SavedSteps {
 public:
  static constexpr int64_t kLine = 8;

  SavedSteps(Graph& g, int64_t steps, int64_t tokens, int64_t n);

  int64_t sumCount() const { return elementCount(Shape{steps_, tokens_, kLine}); }
  int64_t matrixCount() const { return elementCount(Shape{sumCount(), n_}); }

  // Between those tensors and [steps, tokens, n, n] or [steps, tokens, n]. Even steps sum rows, and odd ones columns.
  Value packMatrices(Value matrices) const;
  Value packSums(Value sums) const;
  Value unpackMatrices(Value packed) const;
  Value unpackSums(Value packed) const;

 private:
  Value matrixPlaces() const;
  Value sumPlaces() const;

  Graph& g_;
  int64_t steps_;
  int64_t tokens_;
  int64_t n_;
  // For each token, as [tokens, 1].
  Value tileStart_;
  Value tileSize_;
  Value placeInTile_;
};

}  // namespace foothill::ops
