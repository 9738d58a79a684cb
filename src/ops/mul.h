#pragma once

#include "ops/operand.h"

namespace foothill::ops {

void mul(Graph& g, Input self, Input other, Output out);
void inplaceMul(Graph& g, Output selfRef, Input other);

}  // namespace foothill::ops
