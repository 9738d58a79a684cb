#pragma once

#include "ops/operand.h"

namespace foothill::ops {

// out = self + weight * (end - self)
void lerp(Graph& g, Input self, Input end, Input weight, Output out);
void lerps(Graph& g, Input self, Input end, ScalarInput weight, Output out);

}  // namespace foothill::ops
