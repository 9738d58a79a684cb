#pragma once

#include <cstdint>

#include "base/shape.h"

namespace foothill {

// The values that an index may have, both ends included.
struct IndexRange {
  int64_t lowest;
  int64_t highest;

  // Into an axis. With `wrap`, negative indices count from its end.
  static constexpr IndexRange into(int64_t extent, bool wrap) { return {wrap ? -extent : 0, extent - 1}; }
  constexpr bool contains(int64_t value) const { return lowest <= value && value <= highest; }
};

// Throws FOOTHILL_FAULT for the `value` at `position` of an index tensor. `role` is "index", "batch" or "start".
// Backends report the first bad index in row-major order. The message counts elements in that order too, leaving out
// axes of stride 0, so it points into the caller's tensor even where an operator has expanded it.
[[noreturn]] void failOnIndex(const char* role, int64_t value, IndexRange valid, Dims position, Dims shape,
                              Dims strides);

}  // namespace foothill
