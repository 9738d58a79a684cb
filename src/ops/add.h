#pragma once

#include "ops/operand.h"

namespace foothill::ops {

// out = self + alpha * other
void add(Graph& g, Input self, Input other, ScalarInput alpha, Output out);
void adds(Graph& g, Input self, ScalarInput other, ScalarInput alpha, Output out);

// out = self - alpha * other
void sub(Graph& g, Input self, Input other, ScalarInput alpha, Output out);
void subs(Graph& g, Input self, ScalarInput other, ScalarInput alpha, Output out);

}  // namespace foothill::ops
