#pragma once

#include "ir/graph.h"

// What a BOOL mask selects, in row-major order.
namespace foothill {

// Elements of `items` that `count` does not reach have no stated value.
struct Selected {
  Value items;  // of rank 1
  Value count;  // I64, of rank 0
};

// The I64 coordinates of the first `room` true elements: those of each element together, or with `byAxis` those of each
// axis, which needs room for all. The mask has an axis or more.
Selected nonzero(Value mask, int64_t room, bool byAxis = false);

// x and the mask have one shape.
Selected maskedSelect(Value x, Value mask);

}  // namespace foothill
