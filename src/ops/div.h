#pragma once

#include "ops/operand.h"

namespace foothill::ops {

// True division: integers are divided as F32.
void div(Graph& g, Input self, Input other, Output out);
void divs(Graph& g, Input self, ScalarInput other, Output out);

}  // namespace foothill::ops
