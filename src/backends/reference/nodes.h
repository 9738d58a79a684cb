#pragma once

#include <foothill/backend.h>

#include <span>

#include "kernels/reference/tensor.h"

namespace foothill::backends {

// Calls the node's reference kernel. `output` is a temporary: dense, and apart from every input.
void runReferenceNode(const FoothillNode& node, std::span<const reference::Tensor> inputs,
                      const reference::Tensor& output);

}  // namespace foothill::backends
