#include "backends/cpu/single_row.h"

#include "backends/cpu/node_kernel.h"
#include "backends/cpu/tuning.h"
#include "backends/host_memory.h"

namespace foothill::backends::cpu {
namespace {

inline bool sameLayout(const FoothillValue& a, const FoothillValue& b) {
  if (a.rank != b.rank) return false;
  for (int axis = 0; axis < a.rank; ++axis) {
    if (a.shape[axis] != b.shape[axis] || a.strides[axis] != b.strides[axis]) return false;
  }
  return true;
}

}  // namespace

bool SingleRow::adopt(const FoothillGraph& graph) {
  const FoothillNode& node = graph.nodes[0];
  if (graph.nodeCount != 2 || graph.nodes[1].inputs[0] != node.outputs[0]) return false;
  const FoothillValue& dense = graph.values[node.outputs[0]];
  const FoothillValue& output = graph.values[graph.nodes[1].outputs[0]];
  const int64_t count = elementCount(shapeOf(dense));
  if (count > kBlockElements || !sameLayout(output, dense)) return false;
  kernel_ = kernelOfNode(graph, node);
  if (!kernel_) return false;
  row_.count = count;
  output_ = {output.argument, static_cast<uint32_t>(count * kernel_.outSize)};
  for (int position = 0; position < node.inputCount; ++position) {
    const FoothillValue& input = graph.values[node.inputs[position]];
    const int size = kernel_.inSizes[position];
    row_.in[position] = static_cast<const std::byte*>(input.constant);
    inputs_[position] = {input.argument, static_cast<uint32_t>(input.rank == 0 ? size : count * size)};
    if (input.rank == 0) {
      row_.repeated |= 1 << position;
      if (sizeOf(dtypeOf(input)) > size) row_.widened |= 1 << position;
    } else if (!sameLayout(input, dense)) {
      return false;
    }
  }
  return true;
}

bool SingleRow::suits(const FoothillAddress* addresses) const {
  const FoothillAddress out = addresses[output_.argument];
  for (const Span& input : std::span(inputs_, kernel_.inputCount)) {
    if (input.argument < 0) continue;
    const FoothillAddress in = addresses[input.argument];
    if (in < out + output_.bytes && out < in + input.bytes && (in != out || input.bytes != output_.bytes)) return false;
  }
  return true;
}

void SingleRow::run(const FoothillAddress* addresses) const {
  Row row = row_;
  row.out = hostPointer(addresses[output_.argument]);
  for (int position = 0; position < kernel_.inputCount; ++position) {
    if (inputs_[position].argument >= 0) row.in[position] = hostPointer(addresses[inputs_[position].argument]);
  }
  runRow(kernel_, row);
}

}  // namespace foothill::backends::cpu
