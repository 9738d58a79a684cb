#include "base/index_fault.h"

#include <foothill/backend.h>

#include "base/error.h"

namespace foothill {

void failOnIndex(const char* role, int64_t value, IndexRange valid, Dims position, Dims shape, Dims strides) {
  int64_t ordinal = 0;
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (strides[axis] != 0) ordinal = ordinal * shape[axis] + position[axis];
  }
  if (valid.highest < valid.lowest) {
    fail(FOOTHILL_FAULT, "the {} at position {} is {}, but its axis is empty, so none is valid", role, ordinal, value);
  }
  fail(FOOTHILL_FAULT, "the {} at position {} is {}, but must be from {} to {}", role, ordinal, value, valid.lowest,
       valid.highest);
}

}  // namespace foothill
