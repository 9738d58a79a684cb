#pragma once

#include "ops/common/definition.h"

namespace foothill::ops {

// Some consecutive queries, and K keys for each. A cache is [pages, slots, G, D], and what it gives is [n, G, K, D],
// where n is the number of the queries, or 1 if they share their keys.
struct KeySelection {
  int64_t first;
  int64_t count;
  // [n, G or 1, K]. A key that is not used is read from the first slot.
  Value pages;
  Value slots;
  Value used;
  Value seen;  // [count, G or 1, 1, K]

  int64_t keys() const { return used.extent(2); }
  Value ofRows(Value x) const { return slice(x, 0, first, count); }

  Value read(Value cache) const;
  // With zeros for the keys that are not used, since a weight of 0 does not cancel a NaN.
  Value cleaned(Value keys) const { return where(unsqueeze(used, 3), keys, 0); }
  // `total` is laid out as a cache.
  Value added(Value total, Value gradient) const;

  // Each query's [G, g, a] times its [G, a, b], in F32.
  static Value times(Value rows, Value matrices);
  // For each key, the sum of the rows [G, g, D] with the factors [G, g, K] that its queries give it.
  Value sumsForKeys(Value factors, Value rows) const;
};

// Work goes in chunks of so many rows, since the workspace could not hold the scores of a long prompt.
// `leastElements` is for callers that copy as many with each chunk.
int64_t rowsOfChunk(int64_t allRows, int64_t elementsOfRow, int64_t leastElements = 0);

}  // namespace foothill::ops
