#include "backends/cpu/plan/schedule.h"

#include <algorithm>

#include "backends/cpu/loop/tuning.h"
#include "ir/overlap.h"
#include "kernels/cpu/cast_route.h"

// Nodes are visited last to first, so that all the readers of a value are known when its own node is reached.
namespace foothill::backends::cpu {

using Role = NodeTraits::Role;

Schedule::Schedule(Arena& arena, const FoothillGraph& graph, std::span<const Meeting> meetings)
    : graph_(graph),
      values_(arena.filled<ValueNotes>(graph.valueCount)),
      nodes_(arena.filled<NodeNotes>(graph.nodeCount)) {
  for (int index = 0; index < graph.nodeCount; ++index) {
    for (const int32_t output : outputsOf(graph.nodes[index])) values_[output].producer = index;
  }
  const auto isOutput = [&](int32_t value) { return values_[value].producer != kNone; };
  const auto countOf = [&](int32_t value) { return elementCount(shapeOf(graph.values[value])); };
  for (const Meeting& meeting : meetings) {
    if (isOutput(meeting.value)) {
      values_[meeting.value].crowded = true;
    } else if (meeting.output != Meeting::kTooManyToTell && countOf(meeting.output) < countOf(meeting.value) / 2) {
      values_[meeting.output].crowded = true;
    }
  }

  for (int index = graph.nodeCount - 1; index >= 0; --index) {
    switch (const NodeTraits& traits = traitsOf(graph.nodes[index].op); traits.role) {
      case Role::kStore:
        scheduleStore(index);
        break;
      case Role::kFusable:
        scheduleFusable(index);
        break;
      case Role::kAlias:
        passReadsOn(index);
        break;
      case Role::kRoutine:
        scheduleRoutine(index, traits);
        break;
    }
  }

  for (const Meeting& meeting : meetings) {
    if (!isOutput(meeting.value) && mustStage(meeting)) needsWorkspace_ = values_[meeting.value].staged = true;
  }
}

inline void Schedule::beginStep(int index, int32_t loopsOver) {
  nodes_[index] = {.step = index, .loopsOver = loopsOver, .runs = true};
  ++stepCount_;
}

inline void Schedule::read(int32_t value, int step, bool anywhere) {
  ValueNotes& notes = values_[value];
  notes.hasSeveralReaders |= notes.latestReader != kNone && notes.latestReader != step;
  notes.latestReader = step;
  notes.lastRead = std::max(notes.lastRead, step);
  if (anywhere) notes.lastReadAnywhere = std::max(notes.lastReadAnywhere, step);
}

// Such a cast is done again in each step that reads it.
inline bool Schedule::isCastOfMemory(int32_t value) const {
  const int32_t producer = values_[value].producer;
  if (producer == kNone || graph_.nodes[producer].op != FOOTHILL_OP_CAST) return false;
  const int32_t source = values_[graph_.nodes[producer].inputs[0]].producer;
  return source == kNone || traitsOf(graph_.nodes[source].op).role == Role::kAlias;
}

// At most.
inline int Schedule::instructionsOf(const FoothillNode& node) const {
  if (node.op != FOOTHILL_OP_CAST) return 1;
  const DType from = dtypeOf(graph_.values[node.inputs[0]]);
  return widened(from) == widened(dtypeOf(graph_.values[node.outputs[0]])) ? 1 : CastRoute::kMaxSteps;
}

inline void Schedule::readInProgram(int32_t value, int step, bool anywhere) {
  if (values_[value].latestReader != step) {
    ++nodes_[step].operands;
    if (isCastOfMemory(value)) nodes_[step].instructions += instructionsOf(graph_.nodes[values_[value].producer]);
  }
  read(value, step, anywhere);
}

// Whether the step's program has room for the node in place of its result.
inline bool Schedule::fits(const FoothillNode& node, int step) const {
  const NodeNotes& notes = nodes_[step];
  return notes.operands - 1 + node.inputCount <= kMaxOperands &&
         notes.instructions + (1 + node.inputCount) * CastRoute::kMaxSteps <= Program::kMaxInstructions;
}

inline void Schedule::scheduleStore(int index) {
  const int32_t source = graph_.nodes[index].inputs[0];
  const int32_t output = graph_.nodes[index].outputs[0];
  beginStep(index, output);
  if (mayOverlapItself(graph_.values[output])) {
    nodes_[index].isRoutine = values_[source].needsMemory = true;
    return read(source, index, true);
  }
  readInProgram(source, index, false);
  if (!values_[output].crowded && shapeOf(graph_.values[source]) == shapeOf(graph_.values[output])) {
    values_[source].home = output;
  }
}

// Gives a temporary memory: that of an output to which it would be copied if that will do, and else the workspace.
void Schedule::keep(int32_t value, bool inAnyView) {
  ValueNotes& notes = values_[value];
  notes.stored = true;
  if (notes.home != kNone) {
    const FoothillValue& output = graph_.values[notes.home];
    if ((inAnyView && !notes.needsDenseMemory) || isContiguous(shapeOf(output), stridesOf(output))) {
      nodes_[std::exchange(values_[notes.home].producer, notes.producer)] = {.step = notes.producer};
      --stepCount_;
      return;
    }
  }
  notes.home = kNone;
  needsWorkspace_ = true;
}

inline void Schedule::scheduleFusable(int index) {
  const FoothillNode& node = graph_.nodes[index];
  const int32_t output = node.outputs[0];
  const ValueNotes& notes = values_[output];
  if (!notes.needsMemory && isCastOfMemory(output)) return passReadsOn(index);

  const auto isRepeatedInVain = [&] {
    return traitsOf(node.op).cost >= kWorthStoringCost &&
           elementCount(shapeOf(graph_.values[output])) <
               elementCount(shapeOf(graph_.values[nodes_[notes.lastRead].loopsOver]));
  };
  const bool fuses =
      !notes.needsMemory && !notes.hasSeveralReaders && fits(node, notes.lastRead) && !isRepeatedInVain();
  if (fuses) {
    nodes_[index].step = notes.lastRead;
    --nodes_[notes.lastRead].operands;
  } else {
    beginStep(index, output);
    keep(output, true);
  }
  const int step = nodes_[index].step;
  nodes_[step].instructions += instructionsOf(node);
  for (const int32_t input : inputsOf(node)) readInProgram(input, step, fuses && notes.lastReadAnywhere != kNone);
}

// For a node that leaves its input to be read by its own readers.
void Schedule::passReadsOn(int index) {
  const FoothillNode& node = graph_.nodes[index];
  const ValueNotes& notes = values_[node.outputs[0]];
  ValueNotes& source = values_[node.inputs[0]];
  const bool rearranges = node.attributeCount > 0;
  nodes_[index].step = notes.lastRead;
  source.needsMemory = true;
  source.needsDenseMemory |= rearranges;
  source.lastRead = std::max(source.lastRead, notes.lastRead);
  source.lastReadAnywhere = std::max(source.lastReadAnywhere, rearranges ? notes.lastRead : notes.lastReadAnywhere);
}

void Schedule::scheduleRoutine(int index, const NodeTraits& traits) {
  const FoothillNode& node = graph_.nodes[index];
  beginStep(index, traits.fusedInput == NodeTraits::kNone ? kNone : node.inputs[traits.fusedInput]);
  nodes_[index].isRoutine = true;
  for (const int32_t output : outputsOf(node)) keep(output, traits.writesAnyView);
  for (int position = 0; position < node.inputCount; ++position) {
    if (position == traits.fusedInput) {
      readInProgram(node.inputs[position], index, true);
    } else {
      values_[node.inputs[position]].needsMemory = true;
      read(node.inputs[position], index, position != traits.inPlaceInput && traits.inPlaceInput != NodeTraits::kEvery);
    }
  }
}

bool Schedule::mustStage(const Meeting& meeting) const {
  if (meeting.output == Meeting::kTooManyToTell) return true;
  const ValueNotes& input = values_[meeting.value];
  const int32_t writer = values_[meeting.output].producer;
  if (input.lastRead < writer) return false;
  const int32_t firstResult = graph_.nodes[writer].outputs[0];
  const bool mayShare = firstResult == meeting.output || values_[firstResult].home == meeting.output ||
                        traitsOf(graph_.nodes[writer].op).inPlaceInput == NodeTraits::kEvery;
  return input.lastRead > writer || input.lastReadAnywhere == writer || !meeting.coincides || !mayShare;
}

}  // namespace foothill::backends::cpu
