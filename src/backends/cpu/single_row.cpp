#include "backends/cpu/single_row.h"

#include "backends/cpu/node_kernel.h"
#include "backends/cpu/schedule.h"
#include "backends/cpu/tuning.h"
#include "backends/host_memory.h"

namespace foothill::backends::cpu {
namespace {

bool sameLayout(const FoothillValue& a, const FoothillValue& b) {
  return shapeOf(a) == shapeOf(b) && stridesOf(a) == stridesOf(b);
}

const FoothillValue& outputOf(const FoothillGraph& graph) { return graph.values[graph.nodes[1].outputs[0]]; }

}  // namespace

std::optional<SingleRow> SingleRow::of(const FoothillGraph& graph) {
  const FoothillNode& node = graph.nodes[0];
  if (graph.nodeCount != 2 || !isFusable(node.op) || graph.nodes[1].inputs[0] != node.outputs[0]) return {};
  const FoothillValue& dense = graph.values[node.outputs[0]];
  SingleRow row;
  row.count_ = elementCount(shapeOf(dense));
  if (row.count_ > kBlockElements || !sameLayout(outputOf(graph), dense)) return {};
  row.kernel_ = kernelOfNode(graph, node);
  if (!row.kernel_) return {};
  for (int position = 0; position < node.inputCount; ++position) {
    const FoothillValue& input = graph.values[node.inputs[position]];
    if (input.rank == 0) {
      row.repeated_ |= 1 << position;
      if (sizeOf(dtypeOf(input)) > row.kernel_.inSizes[position]) row.widened_ |= 1 << position;
    } else if (!sameLayout(input, dense)) {
      return {};
    }
  }
  return row;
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
