#include "backends/reference/nodes.h"

#include "kernels/reference/elementwise.h"

namespace foothill::backends {

void runReferenceNode(const FoothillNode& node, std::span<const reference::Tensor> inputs,
                      const reference::Tensor& output) {
  const auto op = static_cast<FoothillOp>(node.op);
  switch (op) {
    case FOOTHILL_OP_CONTIGUOUS:
      return reference::copy(inputs[0], output);
    case FOOTHILL_OP_RESHAPE:
      return reference::reshape(inputs[0], output);
    default:
      return reference::elementwise(op, inputs, output);
  }
}

}  // namespace foothill::backends
