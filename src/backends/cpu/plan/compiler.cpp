#include "backends/cpu/plan/compiler.h"

#include "backends/cpu/loop/map.h"
#include "backends/cpu/plan/chains.h"
#include "backends/cpu/plan/node_kernel.h"
#include "base/error.h"
#include "ir/workspace.h"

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

class Compiler {
 public:
  Compiler(Arena& lasting, Arena& passing, const FoothillGraph& graph, const FoothillAddress* addresses,
           const Schedule& schedule)
      : lasting_(lasting),
        passing_(passing),
        graph_(graph),
        planned_{addresses, 0},
        schedule_(schedule),
        slots_(passing.filled<Slot>(graph.valueCount)) {}

  Compiled run() {
    const int staged = schedule_.needsWorkspace() ? layOutWorkspace() : 0;
    steps_ = lasting_.allocate<Step>(staged + schedule_.stepCount());
    for (int argument = 0; staged > 0 && argument < graph_.argumentCount; ++argument) {
      if (schedule_.value(graph_.arguments[argument].value).staged) addStaging(graph_.arguments[argument].value);
    }
    for (int index = 0; index < graph_.nodeCount; ++index) {
      const FoothillNode& node = graph_.nodes[index];
      if (!schedule_.node(index).runs || (node.op != FOOTHILL_OP_VIEW_COPY && !hasWork(graph_, node))) continue;
      schedule_.node(index).isRoutine ? addRoutine(node) : addProgram(node);
    }
    const uint64_t scratchOffset = alignedWorkspace(valueBytes_);
    if (scratchBytes_ > INT64_MAX - scratchOffset) fail(FOOTHILL_OUT_OF_MEMORY, "the workspace would pass 63 bits");
    return {{steps_, static_cast<size_t>(stepCount_)},
            scratchOffset,
            scratchBytes_ == 0 ? valueBytes_ : scratchOffset + scratchBytes_ + kWorkspaceAlignment - 1};
  }

 private:
  // Where the program of `step` has a value.
  struct Slot {
    int32_t step = -1;
    int32_t slot = 0;
    int32_t searchedBy = -1;  // the step that has looked at it for what to hoist
  };

  // A program under construction, and where its views begin.
  struct Draft {
    Draft(const Compiler& compiler, int32_t target) : builder(compiler.view(target, origins[Program::kTarget])) {}
    Draft(const View& target, const Origin& origin) : builder(target) { origins[Program::kTarget] = origin; }

    int64_t count() const { return elementCount(Program(builder).views()[Program::kTarget].shape); }
    // Says what the instruction with this result computes.
    int noted(int slot, const Meaning& meaning) {
      if (slot >= kMaxOperands) meanings[slot - kMaxOperands] = meaning;
      return slot;
    }

    Origin origins[kMaxOperands];
    Meaning meanings[Program::kMaxInstructions];
    ProgramBuilder builder;
    int hoisted = 0;  // instructions that come first, since their results repeat
  };

  // Returns how many arguments are staged.
  int layOutWorkspace() {
    const std::span<WorkspaceBuffer> buffers = passing_.filled<WorkspaceBuffer>(graph_.valueCount);
    int staged = 0;
    for (int32_t id = 0; id < graph_.valueCount; ++id) {
      const FoothillValue& value = graph_.values[id];
      const Schedule::ValueNotes& notes = schedule_.value(id);
      if (notes.staged) {
        buffers[id] = {static_cast<uint64_t>(elementCount(distinctShape(value)) * sizeOf(dtypeOf(value))), 0,
                       notes.lastRead};
        ++staged;
      } else if (notes.stored && notes.home == Schedule::kNone) {
        buffers[id] = {denseBytes(value), notes.producer, std::max(notes.producer, notes.lastRead)};
      }
    }
    offsets_ = passing_.allocate<uint64_t>(buffers.size());
    valueBytes_ = planWorkspace(buffers, offsets_);
    return staged;
  }

  Dims kept(Dims dims) const { return {lasting_.copy<int64_t>({dims.begin(), dims.end()}).data(), dims.size()}; }

  bool isInMemory(int32_t value) const {
    const Schedule::ValueNotes& notes = schedule_.value(value);
    return notes.producer == Schedule::kNone || notes.stored ||
           traitsOf(graph_.nodes[notes.producer].op).role != NodeTraits::Role::kFusable;
  }

  View view(int32_t id, Origin& origin) const {
    const FoothillValue& value = graph_.values[id];
    Dims strides = stridesOf(value);
    if (value.kind == FOOTHILL_VALUE_ARGUMENT && !schedule_.value(id).staged) {
      origin = {value.argument, 0};
    } else {
      strides = placeElsewhere(id, origin);
    }
    return {planned_.at(origin), dtypeOf(value), shapeOf(value), strides};
  }

  // Returns the strides.
  Dims placeElsewhere(int32_t id, Origin& origin) const {
    const FoothillValue& value = graph_.values[id];
    const Schedule::ValueNotes& notes = schedule_.value(id);
    if (value.kind == FOOTHILL_VALUE_CONSTANT) {
      origin = {Origin::kAbsolute, std::bit_cast<uint64_t>(value.constant)};
      return {};
    }
    if (notes.stored && notes.home != Schedule::kNone) return view(notes.home, origin).strides;
    if (notes.stored || notes.staged) {
      origin = {Origin::kWorkspace, offsets_[id]};
      return notes.staged ? kept(denseStrides(distinctShape(value))) : stridesOf(value);
    }
    const FoothillNode& alias = graph_.nodes[notes.producer];
    const View source = view(alias.inputs[0], origin);
    if (alias.attributeCount == 0) return source.strides;
    origin.offset += alias.attributes[0] * source.size();
    return {alias.attributes + 1, value.rank};
  }

  void keepProgram(Step& step, const Draft& draft) const {
    const Program program = draft.builder;
    const auto instructions = lasting_.copy(program.instructions());
    if (instructions.size() > 1 && draft.count() >= kChainedFromElements) {
      linkChains(lasting_, program.views(), instructions, draft.meanings, draft.hoisted);
    }
    step.program = {lasting_.copy(program.views()), instructions, program.cost()};
    step.programOrigins = lasting_.copy<Origin>({draft.origins, program.views().size()}).data();
  }

  void addTiled(const Draft& draft) {
    Step& step = *new (steps_ + stepCount_++) Step;
    keepProgram(step, draft);
    step.tile = OneTile(step.program);
    if (!step.tile.fits()) step.tiling = new (lasting_.allocate<Tiling>(1)) Tiling(tilingOf(step.program));
  }

  void addStaging(int32_t id) {
    const FoothillValue& value = graph_.values[id];
    const Dims distinct = kept(distinctShape(value));
    Origin copy{};
    View target = view(id, copy);
    target.shape = distinct;
    Draft draft(target, copy);
    draft.origins[1] = {value.argument, 0};
    draft.builder.finish(draft.builder.read({planned_.at(draft.origins[1]), target.dtype, distinct, stridesOf(value)}));
    addTiled(draft);
  }

  void addProgram(const FoothillNode& node) {
    Draft draft(*this, node.outputs[0]);
    for (const int32_t input : inputsOf(node)) hoist(input, draft);
    draft.builder.finish(node.op == FOOTHILL_OP_VIEW_COPY ? compileValue(node.inputs[0], draft)
                                                          : compileNode(node, draft));
    addTiled(draft);
  }

  void addRoutine(const FoothillNode& node) {
    const NodeTraits& traits = traitsOf(node.op);
    const int count = node.inputCount + node.outputCount;
    auto* const views = lasting_.allocate<View>(count);
    auto* const origins = lasting_.allocate<Origin>(count);
    for (int position = 0; position < count; ++position) {
      const int32_t id = position < node.inputCount ? node.inputs[position] : node.outputs[position - node.inputCount];
      const FoothillValue& value = graph_.values[id];
      origins[position] = {Origin::kAbsolute, 0};
      new (views + position)
          View(position == traits.fusedInput ? View{nullptr, dtypeOf(value), shapeOf(value), stridesOf(value)}
                                             : view(id, origins[position]));
    }
    Step& step = *new (steps_ + stepCount_) Step;
    step.routine = &traits;
    step.node = &node;
    step.views = views;
    step.origins = origins;
    if (traits.fusedInput != NodeTraits::kNone) {
      Draft draft(views[traits.fusedInput], origins[traits.fusedInput]);
      hoist(node.inputs[traits.fusedInput], draft);
      draft.builder.finish(compileValue(node.inputs[traits.fusedInput], draft));
      keepProgram(step, draft);
    }
    const Job job = jobOf(node, views, step.program, nullptr);
    if (traits.run == nullptr || (traits.accepts != nullptr && !traits.accepts(job))) decline(node);
    if (traits.scratchBytes != nullptr) scratchBytes_ = std::max(scratchBytes_, traits.scratchBytes(job));
    ++stepCount_;
  }

  [[noreturn]] void decline(const FoothillNode& node) const {
    const DType to = dtypeOf(graph_.values[node.outputs[0]]);
    const DType from = node.inputCount > 0 ? dtypeOf(graph_.values[node.inputs[0]]) : to;
    fail(FOOTHILL_DECLINED, "it has no {} kernel from {} to {}", opName(node.op), from, to);
  }

  // What is broadcast stays the same from tile to tile, and is then not computed again unless a chain takes it in.
  void hoist(int32_t value, Draft& draft) {
    if (isInMemory(value) || std::exchange(slots_[value].searchedBy, stepCount_) == stepCount_) return;
    if (elementCount(shapeOf(graph_.values[value])) < draft.count()) {
      compileValue(value, draft);
      draft.hoisted = static_cast<int>(Program(draft.builder).instructions().size());
    } else {
      for (const int32_t input : inputsOf(graph_.nodes[schedule_.value(value).producer])) hoist(input, draft);
    }
  }

  int compileValue(int32_t value, Draft& draft) {
    if (slots_[value].step == stepCount_) return slots_[value].slot;
    int slot = 0;
    if (isInMemory(value)) {
      Origin origin{};
      slot = draft.builder.read(view(value, origin));
      draft.origins[slot] = origin;
    } else {
      slot = compileNode(graph_.nodes[schedule_.value(value).producer], draft);
    }
    slots_[value].step = stepCount_;
    slots_[value].slot = slot;
    return slot;
  }

  int compileNode(const FoothillNode& node, Draft& draft) {
    const DType to = dtypeOf(graph_.values[node.outputs[0]]);
    if (node.op != FOOTHILL_OP_CAST) {
      return draft.noted(compileKernel(kernelOfNode(graph_, node), node, draft), {node.op, to});
    }
    const int32_t source = node.inputs[0];
    const FoothillNode& last = graph_.nodes[schedule_.node(schedule_.value(node.outputs[0]).producer).step];
    if (!isInMemory(source) && last.op == FOOTHILL_OP_VIEW_COPY && last.inputs[0] == node.outputs[0]) {
      const FoothillNode& maker = graph_.nodes[schedule_.value(source).producer];
      if (const Kernel both = kernelWithCast(graph_, maker, to)) {
        return draft.noted(compileKernel(both, maker, draft), {.result = to});
      }
    }
    // Among several steps of a cast, the others have no meaning, so no chain takes the last either.
    const int given = compileValue(source, draft);
    const int slot = draft.builder.convert(given, dtypeOf(graph_.values[source]), to);
    return slot == given ? slot : draft.noted(slot, {node.op, to});
  }

  int compileKernel(const Kernel& kernel, const FoothillNode& node, Draft& draft) {
    if (!kernel) decline(node);
    int inputs[kMaxRowInputs];
    for (int position = 0; position < node.inputCount; ++position) {
      inputs[position] = compileValue(node.inputs[position], draft);
    }
    // A row kernel is quickest if the input that repeats is its last.
    const auto repeatsInRows = [&](int32_t value) {
      const FoothillValue& each = graph_.values[value];
      return each.rank == 0 || shapeOf(each)[each.rank - 1] == 1;
    };
    if ((node.op == FOOTHILL_OP_MUL || node.op == FOOTHILL_OP_ADD) && repeatsInRows(node.inputs[0]) &&
        !repeatsInRows(node.inputs[1])) {
      std::swap(inputs[0], inputs[1]);
    }
    return draft.builder.apply(kernel, {inputs, static_cast<size_t>(node.inputCount)}, traitsOf(node.op).cost);
  }

  Arena& lasting_;
  Arena& passing_;
  const FoothillGraph& graph_;
  Memory planned_;
  const Schedule& schedule_;
  std::span<Slot> slots_;
  uint64_t* offsets_ = nullptr;
  Step* steps_ = nullptr;
  int32_t stepCount_ = 0;
  uint64_t valueBytes_ = 0;
  uint64_t scratchBytes_ = 0;
};

}  // namespace

Compiled compile(Arena& lasting, Arena& passing, const FoothillGraph& graph, const FoothillAddress* addresses,
                 const Schedule& schedule) {
  return Compiler(lasting, passing, graph, addresses, schedule).run();
}

}  // namespace foothill::backends::cpu
