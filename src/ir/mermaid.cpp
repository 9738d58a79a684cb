#include "ir/mermaid.h"

#include <map>
#include <vector>

#include "base/format.h"
#include "base/scalar.h"
#include "ir/values.h"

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

  std::map<int32_t, std::vector<int>> members;
  for (int index = 0; index < graph.nodeCount; ++index) members[steps[index]].push_back(index);
  for (const auto& [step, nodes] : members) {
    const bool fused = nodes.size() > 1;
    if (fused) text += format("  subgraph step{} [\"fused\"]\n", nodes.front());
    for (const int index : nodes) text += (fused ? "    " : "  ") + nodeBox(graph, index);
    if (fused) text += "  end\n";
  }

  // A temporary is drawn as the node that makes it.
  std::vector<int> producers(graph.valueCount, -1);
  for (int index = 0; index < graph.nodeCount; ++index) {
    const FoothillNode& node = graph.nodes[index];
    for (const int32_t input : inputsOf(node)) {
      const bool made = producers[input] >= 0;
      text += format("  {}{} --> n{}\n", made ? "n" : "v", made ? producers[input] : input, index);
    }
    for (const int32_t output : outputsOf(node)) producers[output] = index;
    if (node.op == FOOTHILL_OP_VIEW_COPY) text += format("  n{} --> v{}\n", index, node.outputs[0]);
  }
  return text;
}

}  // namespace foothill
