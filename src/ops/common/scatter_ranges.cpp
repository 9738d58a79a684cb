#include "ops/common/scatter_ranges.h"

namespace foothill::ops {

int rangeAxis(Input self, int64_t axis, int lowestRank, int highestRank, int lastAxis) {
  const int rank = self.rank();
  if (rank < lowestRank) refuse("{} has rank {}, but the least is {}", self.name(), rank, lowestRank);
  if (rank > highestRank) refuse("{} has rank {}, but the most is {}", self.name(), rank, highestRank);
  const int64_t counted = axis < 0 ? axis + rank : axis;
  if (counted < 1 || counted > lastAxis) {
    refuse("axis is {}, but must be from 1 to {} or from {} to {}, since {} has rank {}", axis, lastAxis, 1 - rank,
           lastAxis - rank, self.name(), rank);
  }
  return static_cast<int>(counted);
}

void checkRanges(Input self, Input indices, Input updates, int axis) {
  const int64_t count = updates.shape()[0];
  indices.checkRank();
  if (atLeastRank1(indices.shape()) != Dims(Shape{count}) && indices.shape() != Dims(Shape{count, 2})) {
    refuse("indices has shape {}, but must have shape [{}] or [{}, 2], since updates has shape {}", indices.shape(),
           count, count, updates.shape());
  }
  require::fitsWithin(updates, self, require::kNoAxis);
  for (int other = 1; other < self.rank(); ++other) {
    if (other != axis) require::sameExtent(updates, self, other);
  }
}

void scatterRanges(Graph& g, Output self, Input indices, Value updates, int axis) {
  const Value target = g.contiguous(self);
  const Value starts = atLeastRank1(elementsOf(g, indices));
  g.store(g.node(FOOTHILL_OP_SCATTER_RANGES, {target, starts, updates}, self.dtype(), self.shape(), {axis}), self);
}

}  // namespace foothill::ops
