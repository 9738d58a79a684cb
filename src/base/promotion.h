#pragma once

#include "base/dtype.h"

namespace foothill {

// The type in which two tensors meet, or kUndefined.
DType promote(DType a, DType b);

// The type in which a tensor meets a scalar, or kUndefined. F16 with a complex scalar gives C64.
DType promoteWithScalar(DType tensor, DType scalar);

// False for complex to real, floating to integer, and anything else to BOOL.
bool canCast(DType from, DType to);

}  // namespace foothill
