#pragma once

#include "math/indexed.h"
#include "ops/common/elements.h"

// What the indexed operators share. They all treat a tensor of rank 0 as one of shape [1].
namespace foothill::ops {

// out = self, for a call with nothing to update. The two have one shape, or one element each.
void copyThrough(Graph& g, Input self, Output out);

// out = self, with `updates` combined into it at `index`; both have the same extents, unless `updates` is a constant.
void scatterElements(Graph& g, Input self, int axis, Value index, Value updates, FoothillReduce reduce,
                     NegativeIndices wrap, Output out);

namespace require {

void equalRank(Input operand, Input model);
// Lets rank 0 meet rank 1.
void sameRank(Input operand, Input model);

void sameExtent(Input operand, Input model, int axis);
// On every axis but `exempt`, which may be kNoAxis.
inline constexpr int kNoAxis = -1;
void fitsWithin(Input operand, Input bound, int exempt);

}  // namespace require
}  // namespace foothill::ops
