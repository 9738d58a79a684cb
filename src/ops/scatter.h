#pragma once

#include "ops/operand.h"

namespace foothill::ops {

void scatter(Graph& g, Input self, int64_t dim, Input index, Input src, int64_t reduce, Output out);
void scatterValue(Graph& g, Input self, int64_t dim, Input index, ScalarInput value, int64_t reduce, Output out);
void scatterAdd(Graph& g, Input self, int64_t dim, Input index, Input src, Output out);

}  // namespace foothill::ops
