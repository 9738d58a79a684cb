#pragma once

#include "graph/graph.h"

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

}  // namespace foothill
