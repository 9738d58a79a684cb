#pragma once

#include "ops/operand.h"

namespace foothill::ops {

void ascendAntiQuant(Graph& g, Input x, Input scale, Input offset, int64_t dstType, bool sqrtMode, Output y);

}  // namespace foothill::ops
