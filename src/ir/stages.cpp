#include "ir/stages.h"

#include <algorithm>

namespace foothill {

Stage stageOf(Arena& arena, const Graph& whole, int number, int collectives) {
  constexpr int32_t kLeftOut = -1;
  const FoothillGraph& graph = whole.data();
  std::vector<int32_t> newIds(graph.valueCount, kLeftOut);
  const auto isNeeded = [&](const FoothillNode& node) {
    if (node.op != FOOTHILL_OP_VIEW_COPY) {
      return std::ranges::any_of(outputsOf(node), [&](int32_t output) { return newIds[output] != kLeftOut; });
    }
    const int slot = whole.binding(graph.values[node.outputs[0]].argument).slot;
    return number < collectives ? slot == Collective::sentSlot(number) : slot >= 0;
  };
  ArenaVector<FoothillNode> nodes(arena, 0);
  for (int index = graph.nodeCount - 1; index >= 0; --index) {
    if (!isNeeded(graph.nodes[index])) continue;
    const FoothillNode& node = nodes.push(graph.nodes[index]);
    for (const int32_t input : inputsOf(node)) newIds[input] = 0;
    for (const int32_t output : outputsOf(node)) newIds[output] = 0;
  }
  std::reverse(nodes.begin(), nodes.end());

  ArenaVector<FoothillValue> values(arena, 0);
  ArenaVector<FoothillArgument> arguments(arena, 0);
  ArenaVector<int32_t> positions(arena, 0);
  for (int id = 0; id < graph.valueCount; ++id) {
    if (newIds[id] == kLeftOut) continue;
    newIds[id] = values.size();
    FoothillValue& value = values.push(graph.values[id]);
    if (value.argument < 0) continue;
    positions.push(value.argument);
    arguments.push(graph.arguments[value.argument]).value = newIds[id];
    value.argument = arguments.size() - 1;
  }
  const auto renumbered = [&](std::span<const int32_t> ids) {
    const std::span<int32_t> copies = arena.copy(ids);
    for (int32_t& id : copies) id = newIds[id];
    return copies.data();
  };
  for (FoothillNode& node : nodes) {
    node.inputs = renumbered(inputsOf(node));
    node.outputs = renumbered(outputsOf(node));
  }
  return {{sizeof graph, graph.name, arguments.size(), values.size(), nodes.size(), arguments.begin(), values.begin(),
           nodes.begin()},
          {positions.begin(), positions.end()}};
}

}  // namespace foothill
