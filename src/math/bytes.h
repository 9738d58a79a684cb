#pragma once

#include "ir/graph.h"

// Numbers of 16 or 32 bits inside rows of I8, along the last axis and with the lowest byte first.
namespace foothill {

Value asBytes(Value x);
Value fromBytes(Value bytes, DType dtype);

}  // namespace foothill
