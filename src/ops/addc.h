#pragma once

#include "ops/operand.h"

namespace foothill::ops {

// out = self + value * tensor1 * tensor2
void addcmul(Graph& g, Input self, Input tensor1, Input tensor2, ScalarInput value, Output out);
// out = self + value * tensor1 / tensor2
void addcdiv(Graph& g, Input self, Input tensor1, Input tensor2, ScalarInput value, Output out);

}  // namespace foothill::ops
