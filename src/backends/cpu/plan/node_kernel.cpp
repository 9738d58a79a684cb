#include "backends/cpu/plan/node_kernel.h"

#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/convert.h"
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

constexpr int costOfExact(FoothillOp op) {
  const bool runsLaneByLane = op == FOOTHILL_OP_INTEGER_POW || op == FOOTHILL_OP_GCD;
  return runsLaneByLane ? 100 : op == FOOTHILL_OP_FMOD ? 12 : 1;
}
constexpr bool isInline(FoothillOp op) {
  return op == FOOTHILL_OP_EXP || op == FOOTHILL_OP_TANH || op == FOOTHILL_OP_EXPM1 || op == FOOTHILL_OP_ERF;
}

}  // namespace

Kernel kernelOfNode(const FoothillGraph& graph, const FoothillNode& node) {
  const DType result = dtypeOf(graph.values[node.outputs[0]]);
  if (node.op == FOOTHILL_OP_QUANTIZE) {
    return quantizeKernel(dtypeOf(graph.values[node.inputs[0]]), result,
                          static_cast<FoothillRounding>(node.attributes[0]));
  }
  if (node.op == FOOTHILL_OP_BITCAST) return copyKernel(sizeOf(result));
  return elementwiseKernel(static_cast<FoothillOp>(node.op),
                           result == DType::kBool ? operandType(graph, node) : result);
}

Kernel kernelWithCast(const FoothillGraph& graph, const FoothillNode& node, DType dtype) {
  return operandType(graph, node) == dtype ? comparisonAsNumberKernel(static_cast<FoothillOp>(node.op), dtype)
                                           : Kernel();
}

#define FOOTHILL_FUSABLE(camel, bytes) \
  const NodeTraits traits::k##camel{.role = NodeTraits::Role::kFusable, .cost = (bytes)};
#define FOOTHILL_EXACT(number, upper, camel, ...) FOOTHILL_FUSABLE(camel, costOfExact(FOOTHILL_OP_##upper))
#define FOOTHILL_FUNCTION(number, upper, camel, ...) FOOTHILL_FUSABLE(camel, isInline(FOOTHILL_OP_##upper) ? 12 : 40)
#define FOOTHILL_COMPOSITE(number, upper, camel, ...) FOOTHILL_FUSABLE(camel, 16)
FOOTHILL_FUSABLE(Cast, 1)
FOOTHILL_FUSABLE(Quantize, 3)
FOOTHILL_FUSABLE(Mul, 1)
FOOTHILL_FUSABLE(Add, 1)
FOOTHILL_FUSABLE(Addcmul, 1)
FOOTHILL_FUSABLE(LessEqual, 1)
FOOTHILL_FUSABLE(Sub, 1)
FOOTHILL_FUSABLE(Div, 4)
FOOTHILL_FUSABLE(Neg, 1)
FOOTHILL_FUSABLE(Sqrt, 4)
FOOTHILL_FUSABLE(Axpy, 1)
FOOTHILL_FUSABLE(Addcdiv, 4)
FOOTHILL_FUSABLE(Lerp, 1)
FOOTHILL_FUSABLE(Less, 1)
FOOTHILL_FUSABLE(Equal, 1)
FOOTHILL_FUSABLE(NotEqual, 1)
FOOTHILL_FUSABLE(Select, 1)
FOOTHILL_FUSABLE(PackInt4, 1)
FOOTHILL_EXACT_OPS(FOOTHILL_EXACT)
FOOTHILL_FUNCTION_OPS(FOOTHILL_FUNCTION)
FOOTHILL_POINTWISE_COMPOSITES(FOOTHILL_COMPOSITE)
#undef FOOTHILL_COMPOSITE
#undef FOOTHILL_FUNCTION
#undef FOOTHILL_EXACT
#undef FOOTHILL_FUSABLE

}  // namespace foothill::backends::cpu
