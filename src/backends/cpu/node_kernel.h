#pragma once

#include "backends/cpu/view.h"
#include "graph/values.h"

namespace foothill::backends::cpu {

// The row kernel of a fusable node other than Contiguous and Cast; false if there is none.
Kernel kernelOfNode(const FoothillGraph& graph, const FoothillNode& node);

// Throws FOOTHILL_DECLINED unless every fusable node has its kernels.
void requireKernels(const FoothillGraph& graph);

}  // namespace foothill::backends::cpu
