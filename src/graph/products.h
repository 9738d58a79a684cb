#pragma once

#include "graph/graph.h"

namespace foothill {

// a b + bias, for a of [..., M, K] and b of [..., K, N]. Each may have any strides, and leading axes broadcast.
// F16, BF16 and F32 mix freely and need no cast.
Value matmul(Value a, Value b, DType result, Value bias = {});

}  // namespace foothill
