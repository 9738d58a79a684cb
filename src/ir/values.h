#pragma once

#include <foothill/backend.h>

#include <span>

#include "base/dtype.h"
#include "base/node_kinds.h"
#include "base/shape.h"

// Typed ways to read the plain data of a FoothillGraph.
namespace foothill {

static_assert(FOOTHILL_MAX_RANK == kMaxRank);

inline DType dtypeOf(const FoothillValue& value) { return static_cast<DType>(value.dtype); }
inline Dims shapeOf(const FoothillValue& value) { return {value.shape, value.rank}; }
inline Dims stridesOf(const FoothillValue& value) { return {value.strides, value.rank}; }

// The size of a dense copy.
inline uint64_t denseBytes(const FoothillValue& value) {
  return static_cast<uint64_t>(elementCount(shapeOf(value))) * static_cast<uint64_t>(sizeOf(dtypeOf(value)));
}

inline std::span<const FoothillNode> nodesOf(const FoothillGraph& graph) {
  return {graph.nodes, static_cast<size_t>(graph.nodeCount)};
}
inline std::span<const FoothillArgument> argumentsOf(const FoothillGraph& graph) {
  return {graph.arguments, static_cast<size_t>(graph.argumentCount)};
}
inline std::span<const int32_t> inputsOf(const FoothillNode& node) {
  return {node.inputs, static_cast<size_t>(node.inputCount)};
}
inline std::span<const int32_t> outputsOf(const FoothillNode& node) {
  return {node.outputs, static_cast<size_t>(node.outputCount)};
}
inline std::span<const int64_t> attributesOf(const FoothillNode& node) {
  return {node.attributes, static_cast<size_t>(node.attributeCount)};
}

// Such a node has work even if its output is empty: each of its indices is then a fault.
inline bool scattersSomething(const FoothillNode& node, const FoothillValue* values) {
  return node.op == FOOTHILL_OP_SCATTER_ELEMENTS && !isEmpty(shapeOf(values[node.inputs[1]]));
}

inline bool hasWork(const FoothillGraph& graph, const FoothillNode& node) {
  for (const int32_t output : outputsOf(node)) {  // NOLINT(readability-use-anyofallof)
    if (!isEmpty(shapeOf(graph.values[output]))) return true;
  }
  return scattersSomething(node, graph.values);
}

}  // namespace foothill
