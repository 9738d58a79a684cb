#pragma once

#include "ops/operand.h"

namespace foothill::ops {

enum class Comparison { kLt, kLe, kGt, kGe, kEq, kNe };

// out = self <comparison> other, as 1 or 0 in the dtype of out.
void compareScalar(Graph& g, Input self, ScalarInput other, Comparison comparison, Output out);
void compareTensor(Graph& g, Input self, Input other, Comparison comparison, Output out);

}  // namespace foothill::ops
