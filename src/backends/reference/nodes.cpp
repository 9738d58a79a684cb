#include "backends/reference/nodes.h"

#include "kernels/reference/elementwise.h"
#include "kernels/reference/indexing.h"
#include "kernels/reference/quantize.h"

namespace foothill::backends {

void runReferenceNode(FoothillOp op, const ReferenceJob& job) {
  const auto inputs = job.inputs;
  const auto attributes = job.attributes;
  const reference::Tensor& output = job.outputs[0];
  switch (op) {
    case FOOTHILL_OP_CONTIGUOUS:
      return reference::copy(inputs[0], output);
    case FOOTHILL_OP_RESHAPE:
      return reference::reshape(inputs[0], output);
    case FOOTHILL_OP_SCATTER_ELEMENTS:
      return reference::scatterElements(inputs[0], inputs[1], inputs[2], job.axis(0),
                                        static_cast<FoothillReduce>(attributes[1]), attributes[2] != 0, output);
    case FOOTHILL_OP_GATHER_ELEMENTS:
      return reference::gatherElements(inputs[0], inputs[1], job.axis(0), attributes[1] != 0, output);
    case FOOTHILL_OP_SCATTER_RANGES:
      return reference::scatterRanges(inputs[0], inputs[1], inputs[2], job.axis(0), output);
    case FOOTHILL_OP_QUANTIZE:
      return reference::quantize(inputs[0], inputs[1], inputs[2], static_cast<FoothillRounding>(attributes[0]), output);
    case FOOTHILL_OP_UNPACK_INT4:
      return reference::unpackInt4(inputs[0], output);
#define FOOTHILL_RUN(upper, camel) \
  case FOOTHILL_OP_##upper:        \
    return run##camel(job);
      FOOTHILL_STRUCTURED_OPS(FOOTHILL_RUN)
#undef FOOTHILL_RUN
    default:
      return reference::elementwise(op, inputs, output);
  }
}

}  // namespace foothill::backends
