#include "backends/cpu/schedule.h"

#include <algorithm>

#include "graph/overlap.h"

namespace foothill::backends::cpu {
namespace {

bool isScatter(int32_t op) { return op == FOOTHILL_OP_SCATTER_ELEMENTS || op == FOOTHILL_OP_SCATTER_RANGES; }

// The others need a dense target.
bool writesAnyView(int32_t op) { return isScatter(op) || op == FOOTHILL_OP_GATHER_ELEMENTS; }

}  // namespace

Schedule::Schedule(const FoothillGraph& graph) {
  for (int index = 0; index < graph.nodeCount; ++index) {
    const FoothillNode& node = graph.nodes[index];
    const int32_t output = node.outputs[0];
    producers_[output] = static_cast<int8_t>(index);
    if (node.op == FOOTHILL_OP_VIEW_COPY && mayOverlapItself(graph.values[output])) selfOverlapping_ |= only(output);
    for (int position = 0; position < node.inputCount; ++position) {
      if (mustStore(graph, node, position)) stored_ |= only(node.inputs[position]);
    }
  }
  for (int index = graph.nodeCount - 1; index >= 0; --index) {
    const FoothillNode& node = graph.nodes[index];
    const bool endsStep = node.op == FOOTHILL_OP_VIEW_COPY || (stored_ & only(node.outputs[0])) != 0;
    steps_[index] = endsStep ? static_cast<int8_t>(index) : lastReads_[node.outputs[0]];
    for (int position = 0; position < node.inputCount; ++position) noteRead(graph, index, position);
  }
}

bool Schedule::mustStore(const FoothillGraph& graph, const FoothillNode& consumer, int position) const {
  const FoothillValue& value = graph.values[consumer.inputs[position]];
  if (value.kind != FOOTHILL_VALUE_TEMPORARY) return false;
  const int32_t maker = graph.nodes[producers_[consumer.inputs[position]]].op;
  // Every step reads strided views.
  if (maker == FOOTHILL_OP_CONTIGUOUS) return false;
  if (consumer.op == FOOTHILL_OP_VIEW_COPY) {
    if (overlapsItself(consumer.outputs[0])) return true;
    return !isFusable(maker) && !(writesAnyView(maker) && shapeOf(value) == shapeOf(graph.values[consumer.outputs[0]]));
  }
  const bool takesProgram = isFusable(consumer.op) || (consumer.op == FOOTHILL_OP_SCATTER_RANGES && position == 2);
  return !takesProgram || !isFusable(maker);
}

void Schedule::noteRead(const FoothillGraph& graph, int node, int position) {
  const FoothillNode& reader = graph.nodes[node];
  const int32_t input = reader.inputs[position];
  lastReads_[input] = std::max(lastReads_[input], steps_[node]);
  const bool samePosition = isFusable(reader.op) || (isScatter(reader.op) && position == 0) ||
                            (reader.op == FOOTHILL_OP_VIEW_COPY && !overlapsItself(reader.outputs[0]));
  const bool resultReadAnywhere = steps_[node] != node && (readAnywhere_ & only(reader.outputs[0])) != 0;
  if (!samePosition || resultReadAnywhere) readAnywhere_ |= only(input);
}

ValueSet Schedule::toStage(const FoothillGraph& graph, const FoothillAddress* addresses) const {
  ValueSet staged = 0;
  for (int out = 0; out < graph.argumentCount; ++out) {
    if (graph.arguments[out].access != FOOTHILL_ACCESS_WRITE || addresses[out] == 0) continue;
    const Placed output{graph.values[graph.arguments[out].value], addresses[out]};
    const int writtenAt = producer(graph.arguments[out].value);
    for (int in = 0; in < graph.argumentCount; ++in) {
      const int32_t value = graph.arguments[in].value;
      if (graph.arguments[in].access != FOOTHILL_ACCESS_READ || addresses[in] == 0 || lastReads_[value] < writtenAt)
        continue;
      const Placed input{graph.values[value], addresses[in]};
      const bool inStep = lastReads_[value] == writtenAt && (readAnywhere_ & only(value)) == 0;
      if (!(inStep && coincide(input, output)) && mayOverlap(input, output)) staged |= only(value);
    }
  }
  return staged;
}

}  // namespace foothill::backends::cpu
