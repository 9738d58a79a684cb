#pragma once

#include "ops/operand.h"

namespace foothill::ops {

// out = condition ? self : other
void where(Graph& g, Input condition, Input self, Input other, Output out);
// selfRef = mask ? value : selfRef
void maskedFill(Graph& g, Output selfRef, Input mask, ScalarInput value);

}  // namespace foothill::ops
