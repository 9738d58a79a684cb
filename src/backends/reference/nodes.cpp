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
      return reference::scatterElements(inputs[node::ScatterElements::self], inputs[node::ScatterElements::index],
                                        inputs[node::ScatterElements::updates], job.axis(node::ScatterElements::axis),
                                        static_cast<FoothillReduce>(attributes[node::ScatterElements::reduce]),
                                        attributes[node::ScatterElements::wrap] != 0, output);
    case FOOTHILL_OP_GATHER_ELEMENTS:
      return reference::gatherElements(inputs[node::GatherElements::self], inputs[node::GatherElements::index],
                                       job.axis(node::GatherElements::axis),
                                       attributes[node::GatherElements::wrap] != 0, output);
    case FOOTHILL_OP_SCATTER_RANGES:
      return reference::scatterRanges(inputs[node::ScatterRanges::self], inputs[node::ScatterRanges::indices],
                                      inputs[node::ScatterRanges::updates], job.axis(node::ScatterRanges::axis),
                                      output);
    case FOOTHILL_OP_QUANTIZE:
      return reference::quantize(inputs[node::Quantize::x], inputs[node::Quantize::scale],
                                 inputs[node::Quantize::zeroPoint],
                                 static_cast<FoothillRounding>(attributes[node::Quantize::rounding]), output);
    case FOOTHILL_OP_UNPACK_INT4:
      return reference::unpackInt4(inputs[0], output);
#define FOOTHILL_RUN(number, upper, camel, ...) \
  case FOOTHILL_OP_##upper:                     \
    return run##camel(job);
      FOOTHILL_STRUCTURED_OPS(FOOTHILL_RUN)
#undef FOOTHILL_RUN
    default:
      return reference::elementwise(op, inputs, output);
  }
}

}  // namespace foothill::backends
