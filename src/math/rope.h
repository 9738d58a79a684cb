#pragma once

#include "ir/graph.h"

// The rotations of attention's queries and keys, on F16, BF16 and F32. nodes/attention.h has the formula.
namespace foothill {

// The r of the node Rope.
Value quarterTurn(Value x, int64_t span);
Value rope(Value x, Value cos, Value sin, int64_t span);
// The same of as many elements as cos has on the last axis. The rest stay.
Value ropeOfFirst(Value x, Value cos, Value sin, int64_t span);
// The even elements of the last axis, and then the odd ones.
Value evensFirst(Value x);

}  // namespace foothill
