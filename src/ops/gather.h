#pragma once

#include "ops/operand.h"

namespace foothill::ops {

void gather(Graph& g, Input self, int64_t dim, Input index, Output out);
void gatherV2(Graph& g, Input self, int64_t dim, Input index, Output out);
void indexSelect(Graph& g, Input self, int64_t dim, Input index, Output out);

}  // namespace foothill::ops
