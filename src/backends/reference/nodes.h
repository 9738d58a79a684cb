#pragma once

#include <foothill/backend.h>

#include "base/node_kinds.h"
#include "kernels/reference/tensor.h"

namespace foothill::backends {

// The outputs are temporaries: dense, apart from every input, and not all empty.
using ReferenceJob = NodeOperands<reference::Tensor>;

// A function for each primitive that is neither basic nor elementwise, such as runReduce, in the file of its family.
#define FOOTHILL_DECLARE_RUN(number, upper, camel, ...) void run##camel(const ReferenceJob& job);
FOOTHILL_STRUCTURED_OPS(FOOTHILL_DECLARE_RUN)
#undef FOOTHILL_DECLARE_RUN

// For any primitive but ViewCopy.
void runReferenceNode(FoothillOp op, const ReferenceJob& job);

}  // namespace foothill::backends
