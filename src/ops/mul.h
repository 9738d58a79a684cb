#pragma once

#include "ops/operand.h"

namespace foothill::ops {

void mul(Graph& g, Input self, Input other, Output out);
void inplaceMul(Graph& g, Output selfRef, Input other);
void muls(Graph& g, Input self, ScalarInput other, Output out);

}  // namespace foothill::ops
