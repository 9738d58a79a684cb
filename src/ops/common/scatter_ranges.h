#pragma once

#include "ops/common/indexing.h"

// What the operators share that write a range of each batch.
namespace foothill::ops {

// Axis 0 counts batches, so it is never the axis of the ranges.
int rangeAxis(Input self, int64_t axis, int lowestRank, int highestRank, int lastAxis);
void checkRanges(Input self, Input indices, Input updates, int axis);
void scatterRanges(Graph& g, Output self, Input indices, Value updates, int axis);

}  // namespace foothill::ops
