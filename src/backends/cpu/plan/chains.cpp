#include "backends/cpu/plan/chains.h"

#include <algorithm>
#include <optional>
#include <vector>

namespace foothill::backends::cpu {
namespace {

struct ChainedNode {
  Link::Action action;
  int positions;
};

#define FOOTHILL_CASE(upper, functor, inputs, positions) \
  case FOOTHILL_OP_##upper:                              \
    return ChainedNode{Link::k##functor, positions};

std::optional<ChainedNode> chainedNode(int32_t op) {
  switch (op) {
    FOOTHILL_CHAINED_NODES(FOOTHILL_CASE)
    default:
      return std::nullopt;
  }
}

std::optional<ChainedNode> choiceBy(int32_t comparison) {
  switch (comparison) {
    FOOTHILL_CHAINED_CHOICES(FOOTHILL_CASE)
    default:
      return std::nullopt;
  }
}

#undef FOOTHILL_CASE

struct MeantProgram {
  std::span<const uint8_t> inputsOf(int index) const {
    return {instructions[index].inputs, instructions[index].kernel.inputCount};
  }
  DType dtypeOf(int slot) const {
    return slot < kMaxOperands ? views[slot].dtype : meanings[slot - kMaxOperands].result;
  }
  bool isReadIn(int slot, int begin, int end) const {
    for (int index = begin; index < end; ++index) {
      if (std::ranges::count(inputsOf(index), slot) > 0) return true;
    }
    return false;
  }
  int size() const { return static_cast<int>(instructions.size()); }

  bool isChainable(int index) const {
    const auto [op, result] = meanings[index];
    const auto isHeld = [&](int slot) {
      return dtypeOf(slot) != DType::kUndefined && kChainedTypes.contains(dtypeOf(slot));
    };
    if (!isHeld(Program::slotOfResult(index)) || !std::ranges::all_of(inputsOf(index), isHeld)) return false;
    if (op == FOOTHILL_OP_CAST) return result != DType::kBool;
    const bool isLogical = op == FOOTHILL_OP_BIT_AND || op == FOOTHILL_OP_BIT_OR || op == FOOTHILL_OP_BIT_XOR;
    return chainedNode(op) && isLogical == (dtypeOf(inputsOf(index).back()) == DType::kBool);
  }

  std::span<const View> views;
  std::span<Program::Instruction> instructions;
  const Meaning* meanings;
};

// Writes the links of the instructions from `begin` up to `end`.
class ChainWriter {
 public:
  ChainWriter(const MeantProgram& program, int begin, int end) : program_(program), end_(end) {
    ports_.reserve(Chain::kMaxPlaces);
    links_.reserve(4 * static_cast<size_t>(end - begin));
    portOfSlot_.fill(kNowhere);
    singlesOfSlot_.fill(kNowhere);
    for (int index = begin; index < end; ++index) {
      terms_[index] = {chainedNode(program.meanings[index].op), {}, program.inputsOf(index).size()};
      std::ranges::copy(program.inputsOf(index), terms_[index].slots);
      if (const uint8_t* slots = terms_[index].slots;
          program.meanings[index].op == FOOTHILL_OP_MUL && slots[0] == slots[1]) {
        terms_[index] = {ChainedNode{Link::kSquare, 1}, {slots[0]}, 1};
      }
      if (program.meanings[index].op == FOOTHILL_OP_SELECT) absorbComparison(begin, index);
    }
    for (int index = begin; index < end; ++index) {
      if (terms_[index].count == 0) continue;
      compute(index);
      deliver(index);
    }
  }

  // Null if it needs too many places.
  const Chain* keptIn(Arena& arena) const {
    if (placeCount_ > Chain::kMaxPlaces) return nullptr;
    return arena.filled<Chain>(1, {arena.copy<Link>(links_).data(), arena.copy<Port>(ports_), placeCount_}).data();
  }

 private:
  static constexpr int kNowhere = -1;

  // What an instruction becomes. A cast has no node, and one that another has absorbed has no inputs.
  struct Term {
    std::span<const uint8_t> inputs() const { return {slots, count}; }

    std::optional<ChainedNode> node;
    uint8_t slots[kMaxRowInputs];
    size_t count;
  };

  void absorbComparison(int begin, int select) {
    const auto inputs = program_.inputsOf(select);
    const int condition = inputs[0], maker = condition - kMaxOperands;
    if (maker < begin || program_.isReadIn(condition, maker, select) ||
        program_.isReadIn(condition, select + 1, program_.size()))
      return;
    if (const auto choice = choiceBy(program_.meanings[maker].op)) {
      terms_[select] = {choice, {inputs[1], inputs[2], terms_[maker].slots[0], terms_[maker].slots[1]}, 4};
      if (const uint8_t* slots = terms_[select].slots;
          choice->action == Link::kChooseIfNotEqual && slots[1] == slots[2] && slots[1] == slots[3])
        terms_[select] = {ChainedNode{Link::kReplaceNaN, 1}, {inputs[2], inputs[1]}, 2};
      terms_[maker].count = 0;
    }
  }

  bool isUsedAfter(int slot, int index) const {
    return std::any_of(terms_ + index + 1, terms_ + end_,
                       [&](const Term& term) { return std::ranges::count(term.inputs(), slot) > 0; });
  }

  void emit(uint8_t code, int first = 0, int second = 0, int third = 0) {
    links_.push_back({code, {static_cast<uint8_t>(first), static_cast<uint8_t>(second), static_cast<uint8_t>(third)}});
  }

  int portOf(int slot, bool isResult) {
    if (portOfSlot_[slot] == kNowhere) {
      ports_.push_back({static_cast<uint8_t>(placeCount_), static_cast<uint8_t>(slot),
                        static_cast<uint8_t>(sizeOf(program_.dtypeOf(slot))), isResult});
      portOfSlot_[slot] = placeCount_++;
    }
    return portOfSlot_[slot];
  }

  // A place that has the slot as F32 lanes.
  int singlesOf(int slot) {
    if (singlesOfSlot_[slot] != kNowhere) return singlesOfSlot_[slot];
    const int port = portOf(slot, false);
    if (program_.dtypeOf(slot) == DType::kF32) return port;
    emit(Link::codeOf(Link::kWiden, program_.dtypeOf(slot)), port, placeCount_);
    return singlesOfSlot_[slot] = placeCount_++;
  }

  void hold(int slot) {
    if (held_ == slot) return;
    if (singlesOfSlot_[slot] != kNowhere) return emit(Link::codeOf(Link::kLoad, DType::kF32), singlesOfSlot_[slot]);
    emit(Link::codeOf(Link::kLoad, program_.dtypeOf(slot)), portOf(slot, false));
  }

  void compute(int index) {
    const auto inputs = terms_[index].inputs();
    const std::optional<ChainedNode> node = terms_[index].node;
    const auto holdable = inputs.first(node ? node->positions : 1);
    const auto found = std::ranges::find(holdable, held_);
    // A constant is better left in memory, since it takes one load there.
    const auto varies = [&](int slot) { return slot >= kMaxOperands || program_.views[slot].shape.size() > 0; };
    const auto best = found != holdable.end() ? found : std::ranges::find_if(holdable, varies);
    const int position = best != holdable.end() ? static_cast<int>(best - holdable.begin()) : 0;
    const bool usedUp = std::ranges::count(inputs, held_) == (found != holdable.end() ? 1 : 0);
    if (held_ != kNowhere && (!usedUp || isUsedAfter(held_, index))) {
      emit(Link::codeOf(Link::kStore, DType::kF32), singlesOfSlot_[held_] = placeCount_++);
    }

    int operands[kMaxRowInputs] = {};
    for (int input = 0, count = 0; input < std::ssize(inputs); ++input) {
      if (input != position) operands[count++] = singlesOf(inputs[input]);
    }
    hold(inputs[position]);
    if (node) {
      emit(Link::codeOf(node->action, position), operands[0], operands[1], operands[2]);
    } else if (program_.dtypeOf(inputs[0]) == DType::kBool) {
      emit(Link::codeOf(Link::kCount, DType::kBool));
    }
    held_ = Program::slotOfResult(index);
  }

  void deliver(int index) {
    const auto [op, dtype] = program_.meanings[index];
    if (index + 1 == end_) return emit(Link::codeOf(Link::kFinish, dtype), portOf(held_, true));
    if (program_.isReadIn(held_, end_, program_.size())) emit(Link::codeOf(Link::kStore, dtype), portOf(held_, true));
    if (isHalf(dtype) && op != FOOTHILL_OP_SELECT && isComputedOn(index)) emit(Link::codeOf(Link::kRound, dtype));
  }

  // If it is only chosen on its way to memory, it is rounded there.
  bool isComputedOn(int index) const {
    uint64_t carriers = uint64_t{1} << Program::slotOfResult(index);
    for (int later = index + 1; later < end_; ++later) {
      if (std::ranges::none_of(program_.inputsOf(later), [&](int slot) { return (carriers >> slot & 1) != 0; }))
        continue;
      if (program_.meanings[later].op != FOOTHILL_OP_SELECT) return true;
      carriers |= uint64_t{1} << Program::slotOfResult(later);
    }
    return false;
  }

  const MeantProgram& program_;
  int end_;
  int held_ = kNowhere;  // the slot that is in registers
  int placeCount_ = 0;
  std::array<int, Program::kMaxSlots> portOfSlot_;
  std::array<int, Program::kMaxSlots> singlesOfSlot_;
  Term terms_[Program::kMaxInstructions];
  std::vector<Port> ports_;
  std::vector<Link> links_;
};

}  // namespace

void linkChains(Arena& lasting, std::span<const View> views, std::span<Program::Instruction> instructions,
                const Meaning* meanings, int border) {
  const MeantProgram program{views, instructions, meanings};
  for (int begin = 0, end = 0; begin < program.size(); begin = std::max(end, begin + 1)) {
    for (end = begin; end < (begin < border ? border : program.size()) && program.isChainable(end);) ++end;
    const Chain* chain = nullptr;
    while (end - begin > 1 && (chain = ChainWriter(program, begin, end).keptIn(lasting)) == nullptr) {
      end = begin + (end - begin) / 2;
    }
    if (chain == nullptr) continue;
    instructions[begin].chain = chain;
    instructions[begin].span = static_cast<uint8_t>(end - begin);
    for (int index = begin; index + 1 < end; ++index) {
      instructions[index].staysInChain = !program.isReadIn(Program::slotOfResult(index), end, program.size());
    }
  }
}

}  // namespace foothill::backends::cpu
