// The node NormGradient where the sets lie side by side in memory.
#pragma once

#include "backends/cpu/nodes/traits.h"

namespace foothill::backends::cpu {

bool hasSetsAcross(const Job& job);
uint64_t scratchAcross(const Job& job);
const char* gradientAcross(const Job& job);

}  // namespace foothill::backends::cpu
