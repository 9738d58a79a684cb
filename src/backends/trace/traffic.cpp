#include "backends/trace/traffic.h"

#include <algorithm>

#include "graph/values.h"

namespace foothill::backends {
namespace {

int64_t distinctElements(const FoothillValue& value) {
  int64_t count = 1;
  for (int axis = 0; axis < value.rank; ++axis) {
    if (value.strides[axis] != 0 || value.shape[axis] == 0) count *= value.shape[axis];
  }
  return count;
}

// The argument that a value is a copy of, or -1.
int32_t sourceArgument(const FoothillGraph& graph, int32_t value) {
  if (graph.values[value].kind == FOOTHILL_VALUE_ARGUMENT) return graph.values[value].argument;
  for (const FoothillNode& node : nodesOf(graph)) {
    const bool copies =
        node.op == FOOTHILL_OP_CONTIGUOUS || node.op == FOOTHILL_OP_RESHAPE || node.op == FOOTHILL_OP_CAST;
    if (copies && node.outputs[0] == value) return sourceArgument(graph, node.inputs[0]);
  }
  return -1;
}

bool isWrittenAt(const FoothillLaunch& launch, FoothillAddress address) {
  for (int32_t i = 0; i < launch.graph->argumentCount; ++i) {
    const bool written = (launch.graph->arguments[i].access & FOOTHILL_ACCESS_WRITE) != 0;
    if (written && launch.addresses[i] == address) return true;
  }
  return false;
}

int64_t elementsTouched(const FoothillLaunch& launch, int32_t argument) {
  const FoothillGraph& graph = *launch.graph;
  const FoothillAddress address = launch.addresses[argument];
  const int64_t all = distinctElements(graph.values[graph.arguments[argument].value]);
  for (const FoothillNode& node : nodesOf(graph)) {
    const bool scatters = node.op == FOOTHILL_OP_SCATTER_ELEMENTS || node.op == FOOTHILL_OP_SCATTER_RANGES;
    if (node.op != FOOTHILL_OP_GATHER_ELEMENTS && !(scatters && isWrittenAt(launch, address))) continue;
    const int32_t indexed = sourceArgument(graph, node.inputs[0]);
    if (indexed < 0 || launch.addresses[indexed] != address) continue;
    const FoothillValue& reach = graph.values[node.inputs[node.op == FOOTHILL_OP_SCATTER_RANGES ? 2 : 1]];
    return std::min(all, elementCount(shapeOf(reach)));
  }
  return all;
}

}  // namespace

uint64_t bytesMoved(const FoothillLaunch& launch) {
  uint64_t bytes = 0;
  for (int32_t i = 0; i < launch.graph->argumentCount; ++i) {
    const FoothillArgument& argument = launch.graph->arguments[i];
    const uint64_t size = sizeOf(dtypeOf(launch.graph->values[argument.value]));
    for (const int32_t access : {FOOTHILL_ACCESS_READ, FOOTHILL_ACCESS_WRITE}) {
      if ((argument.access & access) != 0) bytes += size * elementsTouched(launch, i);
    }
  }
  return bytes;
}

}  // namespace foothill::backends
