#pragma once

#include "triton/ir/ir.h"

namespace foothill::triton {

// The blocks that the first can reach, each before all that it branches to. Triton makes blocks only for early
// returns, so a cycle is refused.
Region inOrderOfExecution(Region region);

// Among the operands of all operations within the region.
void replaceValues(Region& region, const std::map<ValueId, ValueId>& replacements);

}  // namespace foothill::triton
