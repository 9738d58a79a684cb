#include "backends/cpu/execution.h"

#include <algorithm>

#include "backends/cpu/indexed/gather.h"
#include "backends/cpu/indexed/scatter.h"
#include "backends/cpu/indexed/scatter_ranges.h"
#include "backends/cpu/map.h"
#include "backends/cpu/node_kernel.h"
#include "backends/cpu/ordered_copy.h"
#include "backends/cpu/rearrange.h"
#include "backends/host_memory.h"
#include "graph/workspace.h"

namespace foothill::backends::cpu {
namespace {

// A staged copy leaves out the repeats of an expanded view.
Shape distinctShape(const FoothillValue& value) {
  Shape shape(shapeOf(value));
  for (int axis = 0; axis < value.rank; ++axis) {
    if (value.strides[axis] == 0) shape[axis] = 1;
  }
  return shape;
}

uint64_t stagedBytes(const FoothillValue& value) {
  return static_cast<uint64_t>(elementCount(distinctShape(value)) * sizeOf(dtypeOf(value)));
}

}  // namespace

WorkspaceLayout::WorkspaceLayout(const FoothillGraph& graph, const Schedule& schedule, ValueSet stagedArguments)
    : staged(stagedArguments) {
  if ((staged | schedule.stored()) == 0) return;
  WorkspaceBuffer buffers[kMaxValues];
  for (int32_t id = 0; id < graph.valueCount; ++id) {
    if ((staged & only(id)) != 0) buffers[id] = {stagedBytes(graph.values[id]), 0, schedule.lastRead(id)};
    if ((schedule.stored() & only(id)) != 0)
      buffers[id] = {denseBytes(graph.values[id]), schedule.producer(id), schedule.lastRead(id)};
  }
  bytes = planWorkspace({buffers, static_cast<size_t>(graph.valueCount)}, offsets);
}

Execution::Execution(const FoothillLaunch& launch, const Schedule& schedule, const WorkspaceLayout& layout)
    : launch_(launch), graph_(*launch.graph), schedule_(schedule), layout_(layout) {
  for (int argument = 0; argument < graph_.argumentCount; ++argument) {
    argumentData_[argument] = hostPointer(launch.addresses[argument]);
    argumentStrides_[argument] = graph_.values[graph_.arguments[argument].value].strides;
  }
}

const char* Execution::run(ValueSet staged) {
  for (const FoothillArgument& argument : argumentsOf(graph_)) {
    if ((staged & only(argument.value)) != 0) stage(argument.value);
  }
  const char* path = nullptr;
  for (const FoothillNode& node : nodesOf(graph_)) {
    const int32_t output = node.outputs[0];
    if ((schedule_.stored() & only(output)) != 0) {
      compute(node, view(output));
    } else if (node.op == FOOTHILL_OP_VIEW_COPY && schedule_.overlapsItself(output)) {
      const std::array views{view(output), view(node.inputs[0])};
      OrderedCopy(Nest(views[0].shape, views), views[0].size())(views[0].data, views[1].data);
      path = "ordered copy";
    } else if (node.op == FOOTHILL_OP_VIEW_COPY) {
      path = write(node.inputs[0], view(output));
    }
  }
  return path;
}

void Execution::stage(int32_t argument) {
  const FoothillValue& value = graph_.values[argument];
  // Rebinding can make an overlap after the size of the workspace was promised.
  const bool foreseen = (layout_.staged & only(argument)) != 0;
  if (!foreseen) ownMemory_[value.argument] = std::make_unique_for_overwrite<std::byte[]>(stagedBytes(value));
  std::byte* const copy = foreseen ? inWorkspace(argument) : ownMemory_[value.argument].get();
  const Shape distinct = distinctShape(value);
  int64_t* strides = stagedStrides_[value.argument];
  std::copy_n(Dims(denseStrides(distinct)).begin(), value.rank, strides);
  runProgram(Program({copy, dtypeOf(value), distinct, {strides, value.rank}},
                     {argumentData_[value.argument], dtypeOf(value), distinct, stridesOf(value)}));
  argumentData_[value.argument] = copy;
  argumentStrides_[value.argument] = strides;
}

std::byte* Execution::inWorkspace(int32_t value) const {
  return hostPointer(alignedWorkspace(launch_.workspace) + layout_.offsets[value]);
}

bool Execution::isInMemory(int32_t value) const {
  return graph_.values[value].kind != FOOTHILL_VALUE_TEMPORARY || (schedule_.stored() & only(value)) != 0;
}

int32_t Execution::behindContiguous(int32_t value) const {
  if (isInMemory(value)) return value;
  const FoothillNode& maker = graph_.nodes[schedule_.producer(value)];
  return maker.op == FOOTHILL_OP_CONTIGUOUS ? behindContiguous(maker.inputs[0]) : value;
}

// Only for a value that is in memory, or is Contiguous of one.
View Execution::view(int32_t value) const {
  const int32_t id = behindContiguous(value);
  const FoothillValue& placed = graph_.values[id];
  switch (placed.kind) {
    case FOOTHILL_VALUE_ARGUMENT:
      return {argumentData_[placed.argument],
              dtypeOf(placed),
              shapeOf(placed),
              {argumentStrides_[placed.argument], placed.rank}};
    case FOOTHILL_VALUE_CONSTANT:
      return {static_cast<std::byte*>(const_cast<void*>(placed.constant)), dtypeOf(placed), {}, {}};
    default:
      return {inWorkspace(id), dtypeOf(placed), shapeOf(placed), stridesOf(placed)};
  }
}

const char* Execution::write(int32_t value, const View& target) const {
  if (!isInMemory(behindContiguous(value))) return compute(graph_.nodes[schedule_.producer(value)], target);
  const View source = view(value);
  return isEmpty(target.shape) || source.sameAs(target) ? "nothing to do" : runProgram(Program(target, source));
}

const char* Execution::compute(const FoothillNode& node, const View& target) const {
  const auto input = [&](int position) { return view(node.inputs[position]); };
  const int64_t* attributes = node.attributes;
  switch (node.op) {
    case FOOTHILL_OP_RESHAPE:
      return reshape(target, input(0));
    case FOOTHILL_OP_UNPACK_INT4:
      return unpackInt4(target, input(0));
    case FOOTHILL_OP_GATHER_ELEMENTS:
      return gatherElements(target, input(0), input(1), static_cast<int>(attributes[0]), attributes[1] != 0);
    case FOOTHILL_OP_SCATTER_ELEMENTS:
      return scatterElements(target, input(0), input(1), input(2), static_cast<int>(attributes[0]),
                             static_cast<FoothillReduce>(attributes[1]), attributes[2] != 0);
    default:
      break;
  }
  Program program(target);
  int8_t slots[kMaxValues] = {};
  if (node.op == FOOTHILL_OP_SCATTER_RANGES) {
    program.finish(compileValue(node.inputs[2], program, slots));
    return scatterRanges(program, shapeOf(graph_.values[node.inputs[2]]), input(0), input(1),
                         static_cast<int>(attributes[0]));
  }
  program.finish(compileNode(node, program, slots));
  return runProgram(program);
}

// `slots` holds the slot of each value that the program has already, and 0 for the others.
int Execution::compileValue(int32_t value, Program& program, int8_t* slots) const {
  if (slots[value] == 0) {
    slots[value] =
        static_cast<int8_t>(isInMemory(value) ? program.read(view(value))
                                              : compileNode(graph_.nodes[schedule_.producer(value)], program, slots));
  }
  return slots[value];
}

int Execution::compileNode(const FoothillNode& node, Program& program, int8_t* slots) const {
  const int32_t first = node.inputs[0];
  if (node.op == FOOTHILL_OP_CONTIGUOUS) return compileValue(first, program, slots);
  if (node.op != FOOTHILL_OP_CAST) return compileKernel(kernelOfNode(graph_, node), node, program, slots);

  const DType to = dtypeOf(graph_.values[node.outputs[0]]);
  if (!isInMemory(first)) {
    const FoothillNode& maker = graph_.nodes[schedule_.producer(first)];
    if (const Kernel both = kernelWithCast(graph_, maker, to)) return compileKernel(both, maker, program, slots);
  }
  return program.convert(compileValue(first, program, slots), dtypeOf(graph_.values[first]), to);
}

int Execution::compileKernel(const Kernel& kernel, const FoothillNode& node, Program& program, int8_t* slots) const {
  int inputs[kMaxNodeInputs] = {};
  for (int position = 0; position < node.inputCount; ++position) {
    inputs[position] = compileValue(node.inputs[position], program, slots);
  }
  return program.apply(kernel, {inputs, static_cast<size_t>(node.inputCount)});
}

}  // namespace foothill::backends::cpu
