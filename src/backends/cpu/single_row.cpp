#include "backends/cpu/single_row.h"

#include "backends/cpu/node_kernel.h"
#include "backends/cpu/schedule.h"
#include "backends/cpu/tuning.h"
#include "backends/host_memory.h"

namespace foothill::backends::cpu {
namespace {

bool sameLayout(const FoothillValue& a, const FoothillValue& b) {
  if (a.rank != b.rank) return false;
  for (int axis = 0; axis < a.rank; ++axis) {
    if (a.shape[axis] != b.shape[axis] || a.strides[axis] != b.strides[axis]) return false;
  }
  return true;
}

const FoothillValue& outputOf(const FoothillGraph& graph) { return graph.values[graph.nodes[1].outputs[0]]; }

}  // namespace

bool SingleRow::adopt(const FoothillGraph& graph) {
  const FoothillNode& node = graph.nodes[0];
  if (graph.nodeCount != 2 || !isFusable(node.op) || graph.nodes[1].inputs[0] != node.outputs[0]) return false;
  const FoothillValue& dense = graph.values[node.outputs[0]];
  count_ = elementCount(shapeOf(dense));
  if (count_ > kBlockElements || !sameLayout(outputOf(graph), dense)) return false;
  kernel_ = kernelOfNode(graph, node);
  if (!kernel_) return false;
  for (int position = 0; position < node.inputCount; ++position) {
    const FoothillValue& input = graph.values[node.inputs[position]];
    if (input.rank == 0) {
      repeated_ |= 1 << position;
      if (sizeOf(dtypeOf(input)) > kernel_.inSizes[position]) widened_ |= 1 << position;
    } else if (!sameLayout(input, dense)) {
      return false;
    }
  }
  return true;
}

bool SingleRow::suits(const FoothillGraph& graph, const FoothillAddress* addresses) const {
  const FoothillAddress out = addresses[outputOf(graph).argument];
  const auto outBytes = static_cast<uint64_t>(count_ * kernel_.outSize);
  for (int position = 0; position < kernel_.inputCount; ++position) {
    const FoothillValue& input = graph.values[graph.nodes[0].inputs[position]];
    if (input.kind != FOOTHILL_VALUE_ARGUMENT) continue;
    const FoothillAddress in = addresses[input.argument];
    const auto inBytes = static_cast<uint64_t>((input.rank == 0 ? 1 : count_) * kernel_.inSizes[position]);
    if (in < out + outBytes && out < in + inBytes && (in != out || inBytes != outBytes)) return false;
  }
  return true;
}

void SingleRow::run(const FoothillGraph& graph, const FoothillAddress* addresses) const {
  Row row{.out = hostPointer(addresses[outputOf(graph).argument]),
          .count = count_,
          .repeated = repeated_,
          .widened = widened_};
  for (int position = 0; position < kernel_.inputCount; ++position) {
    const FoothillValue& input = graph.values[graph.nodes[0].inputs[position]];
    row.in[position] = input.kind == FOOTHILL_VALUE_ARGUMENT ? hostPointer(addresses[input.argument])
                                                             : static_cast<const std::byte*>(input.constant);
  }
  runRow(kernel_, row);
}

}  // namespace foothill::backends::cpu
