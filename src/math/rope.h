#pragma once

#include "ir/graph.h"

// The rotations of attention's queries and keys, on F16, BF16 and F32. nodes/attention.h has the formula.
namespace foothill {

// The r of the node Rope.
Value quarterTurn(Value x, int64_t span);
Value rope(Value x, Value cos, Value sin, int64_t span);

}  // namespace foothill
