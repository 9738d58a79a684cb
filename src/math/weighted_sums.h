#pragma once

#include "ir/graph.h"

namespace foothill {

// A sparse linear map along one axis. Each value has the shape [1, E], or [N, E] to give each index of the first axis
// entries of its own.
struct Entries {
  Value from;
  Value to;       // -1 for an entry that does not count
  Value weights;  // absent if all are 1
};

// `extent` slices along `axis`, each the weighted sum of the slices of x that the entries send to it. x is floating,
// and the weights have its widened dtype. An index outside its axis is a fault.
Value weightedSums(Value x, int axis, const Entries& entries, int64_t extent, DType result);

// For each of `count` entries, the last bag that starts at or before it, or -1. The starts are I64, from 0 to `count`.
Value bagOfEach(Value starts, int64_t count);

struct BagSums {
  Value sums;
  Value bagOfEach;
};
// As the node, for any floating x and for empty values too. `weights` may be absent.
BagSums bagSums(Value x, Value from, Value bounds, Value weights, DType result);

}  // namespace foothill
