#pragma once

#include "base/function_ref.h"
#include "ir/graph.h"

namespace foothill {

// Both are [L, limit]. The valid ones come first, from the best score down, and the other places are 0.
struct Survivors {
  Value places;  // I64
  Value valid;   // BOOL
};

// Greedy non-maximum suppression in each of L lines: an eligible box survives unless it is too close to a survivor with
// a better score, or an equal and earlier one. `boxes` is [F, L, N], and `scores` and `eligible` are [L, N].
// `tooClose` takes [F, L, K, 1] and [F, L, 1, N], and gives BOOL [1, L, K, N].
Survivors suppress(Value boxes, Value scores, Value eligible, int64_t limit,
                   FunctionRef<Value(Value some, Value all)> tooClose);

}  // namespace foothill
