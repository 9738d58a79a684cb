#pragma once

#include "ops/operand.h"

// Operators that update whole slices of self, one for each index.
namespace foothill::ops {

void indexCopy(Graph& g, Input selfRef, int64_t dim, Input index, Input source, Output outRef);
void indexAdd(Graph& g, Input self, int64_t dim, Input index, Input source, ScalarInput alpha, Output out);

}  // namespace foothill::ops
