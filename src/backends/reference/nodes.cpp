#include "backends/reference/nodes.h"

#include "kernels/reference/elementwise.h"
#include "kernels/reference/indexing.h"
#include "kernels/reference/quantize.h"

namespace foothill::backends {

void runReferenceNode(const FoothillNode& node, std::span<const reference::Tensor> inputs,
                      const reference::Tensor& output) {
  const auto op = static_cast<FoothillOp>(node.op);
  const int64_t* attributes = node.attributes;
  const auto axis = [&] { return static_cast<int>(attributes[0]); };
  switch (op) {
    case FOOTHILL_OP_CONTIGUOUS:
      return reference::copy(inputs[0], output);
    case FOOTHILL_OP_RESHAPE:
      return reference::reshape(inputs[0], output);
    case FOOTHILL_OP_SCATTER_ELEMENTS:
      return reference::scatterElements(inputs[0], inputs[1], inputs[2], axis(),
                                        static_cast<FoothillReduce>(attributes[1]), attributes[2] != 0, output);
    case FOOTHILL_OP_GATHER_ELEMENTS:
      return reference::gatherElements(inputs[0], inputs[1], axis(), attributes[1] != 0, output);
    case FOOTHILL_OP_SCATTER_RANGES:
      return reference::scatterRanges(inputs[0], inputs[1], inputs[2], axis(), output);
    case FOOTHILL_OP_QUANTIZE:
      return reference::quantize(inputs[0], inputs[1], inputs[2], static_cast<FoothillRounding>(attributes[0]), output);
    case FOOTHILL_OP_UNPACK_INT4:
      return reference::unpackInt4(inputs[0], output);
    default:
      return reference::elementwise(op, inputs, output);
  }
}

}  // namespace foothill::backends
