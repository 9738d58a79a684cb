#pragma once

#include "base/error.h"

namespace foothill::ops {

// The extents of the blocks that share a scale, from a product's groupSize. 0 leaves one to the scales' shapes.
struct GroupSize {
  explicit GroupSize(int64_t fields) : rows(fields >> 32), columns(fields >> 16 & 0xFFFF), depth(fields & 0xFFFF) {
    if (fields >> 48 != 0) refuse("groupSize is {:#x}, but must be three fields of 16 bits", fields);
  }
  bool spansLines() const { return rows > 1 || columns > 1; }

  int64_t rows;
  int64_t columns;
  int64_t depth;
};

}  // namespace foothill::ops
