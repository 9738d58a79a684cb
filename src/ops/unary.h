#pragma once

#include "ops/operand.h"

namespace foothill::ops {

void neg(Graph& g, Input self, Output out);
void sqrt(Graph& g, Input self, Output out);

}  // namespace foothill::ops
