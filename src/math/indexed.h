#pragma once

#include "ir/graph.h"

// Nodes that follow I32 or I64 indices. An index of the same rank as self may be a broadcast view, which is fast.
namespace foothill {

// What an index from -extent to -1 does.
enum class NegativeIndices { kFault = 0, kWrap = 1 };

// For each position p of index, the element of self at p with index[p] on `axis`.
inline Value gather(Value self, int axis, Value index, NegativeIndices negatives = NegativeIndices::kFault) {
  return self.graph->node(FOOTHILL_OP_GATHER_ELEMENTS, {self, index}, self.dtype(), index.shape(),
                          {fromEnd(axis, self.rank()), static_cast<int64_t>(negatives)});
}

// self, with `updates` combined into it at those places. They have the index's shape, or are a constant. Stored to
// the tensor that self was loaded from, it costs in proportion to the updates.
inline Value scatter(Value self, int axis, Value index, Value updates, FoothillReduce reduce,
                     NegativeIndices negatives = NegativeIndices::kFault) {
  return self.graph->node(FOOTHILL_OP_SCATTER_ELEMENTS, {self, index, updates}, self.dtype(), self.shape(),
                          {fromEnd(axis, self.rank()), reduce, static_cast<int64_t>(negatives)});
}

// ---- Whole slices. Updates broadcast to the shape that the selection would have.

// self, with the slices that an index of rank 1 names on `axis`.
Value selectAlong(Value self, int axis, Value index, NegativeIndices negatives = NegativeIndices::kFault);
Value updateAlong(Value self, int axis, Value index, Value updates, FoothillReduce reduce,
                  NegativeIndices negatives = NegativeIndices::kFault);
// The gradient of selectAlong: `extent` slices, each the sum of those that the index sends to it.
Value sumInto(int64_t extent, int axis, Value index, Value slices);

// The indices have rank 1 and one length, and serve `axis` and the axes after it, which become one of that length.
Value selectAt(Value self, int axis, List<Value> indices, NegativeIndices negatives);
// `reduce` is replace or add.
Value updateAt(Value self, int axis, List<Value> indices, Value updates, FoothillReduce reduce,
               NegativeIndices negatives);

// The index as I64, from 0 to extent - 1. Any other is a fault, for which whatever reads the result waits.
Value checkedIndex(Value index, int64_t extent, NegativeIndices negatives = NegativeIndices::kFault);

// The position on `axis` of each row-major place in `shape`.
Value coordinateOf(Value places, Dims shape, int axis);

}  // namespace foothill
