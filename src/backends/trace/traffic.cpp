#include "backends/trace/traffic.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ir/values.h"

namespace foothill::backends {
namespace {

int64_t distinctElements(const FoothillValue& value) {
  int64_t count = 1;
  for (int axis = 0; axis < value.rank; ++axis) {
    if (value.strides[axis] != 0 || value.shape[axis] == 0) count *= value.shape[axis];
  }
  return count;
}

// How many elements the indices reach in the arguments, by address, that an indexed node picks from or updates in
// place.
std::unordered_map<FoothillAddress, int64_t> indexedReaches(const FoothillLaunch& launch) {
  const FoothillGraph& graph = *launch.graph;
  std::unordered_set<FoothillAddress> written;
  std::vector<int32_t> copyOf(graph.valueCount, -1);  // the argument that each value is a copy of
  for (int32_t i = 0; i < graph.argumentCount; ++i) {
    if ((graph.arguments[i].access & FOOTHILL_ACCESS_WRITE) != 0) written.insert(launch.addresses[i]);
    copyOf[graph.arguments[i].value] = i;
  }
  std::unordered_map<FoothillAddress, int64_t> reaches;
  for (const FoothillNode& node : nodesOf(graph)) {
    if (node.op == FOOTHILL_OP_CONTIGUOUS || node.op == FOOTHILL_OP_RESHAPE || node.op == FOOTHILL_OP_CAST) {
      copyOf[node.outputs[0]] = copyOf[node.inputs[0]];
    }
    const bool scatters = node.op == FOOTHILL_OP_SCATTER_ELEMENTS || node.op == FOOTHILL_OP_SCATTER_RANGES;
    if ((!scatters && node.op != FOOTHILL_OP_GATHER_ELEMENTS) || copyOf[node.inputs[0]] < 0) continue;
    const FoothillAddress address = launch.addresses[copyOf[node.inputs[0]]];
    const FoothillValue& reach = graph.values[node.inputs[node.op == FOOTHILL_OP_SCATTER_RANGES ? 2 : 1]];
    if (!scatters || written.contains(address)) reaches.emplace(address, elementCount(shapeOf(reach)));
  }
  return reaches;
}

}  // namespace

uint64_t bytesMoved(const FoothillLaunch& launch) {
  const auto reaches = indexedReaches(launch);
  uint64_t bytes = 0;
  for (int32_t i = 0; i < launch.graph->argumentCount; ++i) {
    const FoothillArgument& argument = launch.graph->arguments[i];
    const FoothillValue& view = launch.graph->values[argument.value];
    const auto reach = reaches.find(launch.addresses[i]);
    const int64_t elements = std::min(distinctElements(view), reach != reaches.end() ? reach->second : INT64_MAX);
    for (const int32_t access : {FOOTHILL_ACCESS_READ, FOOTHILL_ACCESS_WRITE}) {
      if ((argument.access & access) != 0) bytes += sizeOf(dtypeOf(view)) * static_cast<uint64_t>(elements);
    }
  }
  return bytes;
}

}  // namespace foothill::backends
