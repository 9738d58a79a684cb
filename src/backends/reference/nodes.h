#pragma once

#include <foothill/backend.h>

#include <span>

#include "kernels/reference/tensor.h"

namespace foothill::backends {

// A node with its values in memory. The outputs are temporaries: dense, apart from every input, and not all empty.
struct ReferenceJob {
  std::span<const reference::Tensor> inputs;
  std::span<const reference::Tensor> outputs;
  std::span<const int64_t> attributes;

  int axis(int attribute) const { return static_cast<int>(attributes[attribute]); }
};

// A function for each primitive that is neither basic nor elementwise, such as runReduce, in the file of its family.
#define FOOTHILL_DECLARE_RUN(upper, camel) void run##camel(const ReferenceJob& job);
FOOTHILL_STRUCTURED_OPS(FOOTHILL_DECLARE_RUN)
#undef FOOTHILL_DECLARE_RUN

// For any primitive but ViewCopy.
void runReferenceNode(FoothillOp op, const ReferenceJob& job);

}  // namespace foothill::backends
