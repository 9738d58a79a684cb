#include "graph/workspace.h"

#include <algorithm>

#include "base/error.h"

namespace foothill {

uint64_t planWorkspace(std::span<const WorkspaceBuffer> buffers, uint64_t* offsets) {
  uint64_t total = 0;
  for (size_t index = 0; index < buffers.size(); ++index) {
    const WorkspaceBuffer& buffer = buffers[index];
    uint64_t& offset = offsets[index];
    offset = 0;
    if (buffer.bytes == 0) continue;
    // First fit: step past any earlier buffer that is in the way, and look again.
    for (size_t earlier = 0; earlier < index;) {
      const WorkspaceBuffer& other = buffers[earlier];
      const uint64_t otherEnd = offsets[earlier++] + other.bytes;
      const bool together = other.firstNode <= buffer.lastNode && buffer.firstNode <= other.lastNode;
      if (together && offset < otherEnd && otherEnd - other.bytes < offset + buffer.bytes) {
        offset = alignedWorkspace(otherEnd);
        earlier = 0;
      }
    }
    total = std::max(total, offset + buffer.bytes);
    if (total > INT64_MAX - kWorkspaceAlignment) {
      fail(FOOTHILL_OUT_OF_MEMORY, "the workspace would need {} bytes or more, but its size must fit in 63 bits",
           total);
    }
  }
  return total == 0 ? 0 : total + kWorkspaceAlignment - 1;
}

void listTemporaries(const FoothillGraph& graph, WorkspaceBuffer* buffers) {
  std::fill_n(buffers, graph.valueCount, WorkspaceBuffer{});
  for (int index = 0; index < graph.nodeCount; ++index) {
    const FoothillNode& node = graph.nodes[index];
    for (const int32_t input : inputsOf(node)) buffers[input].lastNode = index;
    const FoothillValue& output = graph.values[node.outputs[0]];
    if (output.kind == FOOTHILL_VALUE_TEMPORARY) buffers[node.outputs[0]] = {denseBytes(output), index, index};
  }
}

}  // namespace foothill
