#pragma once

#include "backends/cpu/loop/view.h"
#include "ir/values.h"

namespace foothill::backends::cpu {

// The row kernel of an elementwise or Quantize node; false for any other, or if there is none.
Kernel kernelOfNode(const FoothillGraph& graph, const FoothillNode& node);

// One kernel for `node` and a Cast of its result to `dtype`; false if they run apart.
Kernel kernelWithCast(const FoothillGraph& graph, const FoothillNode& node, DType dtype);

}  // namespace foothill::backends::cpu
