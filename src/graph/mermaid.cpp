#include "graph/mermaid.h"

#include <algorithm>

#include "base/format.h"
#include "base/scalar.h"
#include "graph/values.h"

namespace foothill {
namespace {

std::string typeLabel(const FoothillValue& value) { return format("{} {}", dtypeOf(value), shapeOf(value)); }

std::string constantLabel(const FoothillValue& value) {
  const DType dtype = dtypeOf(value);
  if (!kNumbers.contains(dtype)) return describe(dtype);
  const Scalar scalar(dtype, value.constant);
  if (isComplex(dtype)) return format("{} {}{:+}i", dtype, scalar.real(), scalar.imaginary());
  if (dtype == DType::kF32) return format("{} {}", dtype, static_cast<float>(scalar.real()));
  return format("{} {}", dtype, scalar.real());
}

std::string nodeBox(const FoothillGraph& graph, int index) {
  const FoothillNode& node = graph.nodes[index];
  const std::string attributes =
      node.attributeCount > 0 ? " " + describe(Dims(node.attributes, node.attributeCount)) : "";
  return format("n{}[\"{}{}<br/>{}\"]\n", index, opName(node.op), attributes, typeLabel(graph.values[node.outputs[0]]));
}

// A temporary is drawn as the node that makes it.
std::string sourceId(const FoothillGraph& graph, int32_t value) {
  for (int index = 0; index < graph.nodeCount; ++index) {
    if (graph.nodes[index].outputs[0] == value) return format("n{}", index);
  }
  return format("v{}", value);
}

}  // namespace

std::string toMermaid(const FoothillGraph& graph, const int32_t* steps) {
  std::string text = "flowchart LR\n";
  for (int id = 0; id < graph.valueCount; ++id) {
    const FoothillValue& value = graph.values[id];
    if (value.kind == FOOTHILL_VALUE_ARGUMENT) {
      text += format("  v{}([\"{}<br/>{}\"])\n", id, graph.arguments[value.argument].name, typeLabel(value));
    } else if (value.kind == FOOTHILL_VALUE_CONSTANT) {
      text += format("  v{}([\"{}\"])\n", id, constantLabel(value));
    }
  }

  const int32_t* const end = steps + graph.nodeCount;
  for (int first = 0; first < graph.nodeCount; ++first) {
    if (std::find(steps, end, steps[first]) != steps + first) continue;
    const bool fused = std::count(steps, end, steps[first]) > 1;
    if (fused) text += format("  subgraph step{} [\"fused\"]\n", first);
    for (int index = first; index < graph.nodeCount; ++index) {
      if (steps[index] == steps[first]) text += (fused ? "    " : "  ") + nodeBox(graph, index);
    }
    if (fused) text += "  end\n";
  }

  for (int index = 0; index < graph.nodeCount; ++index) {
    const FoothillNode& node = graph.nodes[index];
    for (const int32_t input : inputsOf(node)) text += format("  {} --> n{}\n", sourceId(graph, input), index);
    if (node.op == FOOTHILL_OP_VIEW_COPY) text += format("  n{} --> v{}\n", index, node.outputs[0]);
  }
  return text;
}

}  // namespace foothill
