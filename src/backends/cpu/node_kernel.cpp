#include "backends/cpu/node_kernel.h"

#include "backends/cpu/schedule.h"
#include "base/error.h"
#include "kernels/cpu/cast_route.h"
#include "kernels/cpu/elementwise.h"
#include "kernels/cpu/quantize.h"

namespace foothill::backends::cpu {
namespace {

// A BOOL result does not tell what a node computes on. Its inputs do, bar an F32 constant beside 16-bit floats.
DType operandType(const FoothillGraph& graph, const FoothillNode& node) {
  for (const int32_t input : inputsOf(node)) {
    if (isHalf(dtypeOf(graph.values[input]))) return dtypeOf(graph.values[input]);
  }
  return dtypeOf(graph.values[node.inputs[0]]);
}

}  // namespace

Kernel kernelOfNode(const FoothillGraph& graph, const FoothillNode& node) {
  const DType result = dtypeOf(graph.values[node.outputs[0]]);
  if (node.op == FOOTHILL_OP_QUANTIZE) {
    return quantizeKernel(dtypeOf(graph.values[node.inputs[0]]), result,
                          static_cast<FoothillRounding>(node.attributes[0]));
  }
  return elementwiseKernel(static_cast<FoothillOp>(node.op),
                           result == DType::kBool ? operandType(graph, node) : result);
}

Kernel kernelWithCast(const FoothillGraph& graph, const FoothillNode& node, DType dtype) {
  return operandType(graph, node) == dtype ? comparisonAsNumberKernel(static_cast<FoothillOp>(node.op), dtype)
                                           : Kernel();
}

void requireKernels(const FoothillGraph& graph) {
  for (const FoothillNode& node : nodesOf(graph)) {
    if (!isFusable(node.op) || node.op == FOOTHILL_OP_CONTIGUOUS) continue;
    const DType from = dtypeOf(graph.values[node.inputs[0]]);
    const DType to = dtypeOf(graph.values[node.outputs[0]]);
    if (node.op == FOOTHILL_OP_CAST ? !CastRoute(from, to).exists() : !kernelOfNode(graph, node)) {
      fail(FOOTHILL_DECLINED, "it has no {} kernel from {} to {}", opName(node.op), from, to);
    }
  }
}

}  // namespace foothill::backends::cpu
