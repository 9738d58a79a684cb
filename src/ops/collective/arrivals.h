#pragma once

#include "ir/graph.h"

namespace foothill::ops {

// Rows arrive by rank and then by expert, but experts want them the other way round. For each of `rows` in their order,
// this is its place among the arrivals, or kNowhere after the last. `counts` is [experts, ranks], and `firstOfRank`
// says where each rank's rows begin. All are I64.
Value placesOfArrivals(Value counts, Value firstOfRank, int64_t rows);

}  // namespace foothill::ops
