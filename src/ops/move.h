#pragma once

#include "ops/operand.h"

namespace foothill::ops {

void cast(Graph& g, Input self, DType dtype, Output out);
// selfRef = src, broadcast and converted.
void copy(Graph& g, Output selfRef, Input src);
void fill(Graph& g, Output selfRef, ScalarInput value);
void zero(Graph& g, Output selfRef);

}  // namespace foothill::ops
