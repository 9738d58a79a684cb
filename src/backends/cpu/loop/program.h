#pragma once

#include <array>

#include "backends/cpu/loop/nest.h"
#include "kernels/cpu/pointwise/chain.h"

namespace foothill::backends::cpu {

// Where each of a program's views begins.
using Origins = std::array<std::byte*, kMaxOperands>;

// Row kernels that feed one another, from source views to one target view. A slot names a view or a kernel's result.
// The views and instructions live elsewhere.
class Program {
 public:
  static constexpr int kMaxInstructions = 52;
  static constexpr int kMaxSlots = kMaxOperands + kMaxInstructions;
  static constexpr int kTarget = 0;

  struct Instruction {
    Kernel kernel;
    uint8_t inputs[kMaxRowInputs];
    uint8_t widened;  // as in Row
    // On tiles, a chain does the work of this instruction and those after it, `span` in all.
    bool staysInChain = false;  // its result needs no tile
    uint8_t span = 1;
    const Chain* chain = nullptr;
  };

  Program() = default;
  Program(std::span<const View> views, std::span<const Instruction> instructions, int cost)
      : views_(views), instructions_(instructions), cost_(cost) {}

  // The target, then the sources; their slots are their positions.
  std::span<const View> views() const { return views_; }
  // The last one writes the target.
  std::span<const Instruction> instructions() const { return instructions_; }
  static int slotOfResult(size_t instruction) { return kMaxOperands + static_cast<int>(instruction); }
  // An element's arithmetic takes about as long as moving this many bytes.
  int cost() const { return cost_; }
  // Whether all that it does is to copy view 1, which a routine may then read in place.
  bool onlyCopies() const { return cost_ == 0; }
  bool isOneLoop() const { return instructions_[0].span == instructions_.size(); }

 private:
  std::span<const View> views_;
  std::span<const Instruction> instructions_;
  int cost_ = 0;
};

// Puts a program together, and holds it.
class ProgramBuilder {
 public:
  explicit ProgramBuilder(const View& target) { read(target); }
  // Copies `source` to `target`, broadcasting and converting as needed.
  ProgramBuilder(const View& target, const View& source) : ProgramBuilder(target) {
    finish(convert(read(source), source.dtype, target.dtype));
  }

  // Each of these returns a slot.
  int read(const View& source);
  int apply(const Kernel& kernel, std::span<const int> inputs, int cost = 1);
  int convert(int slot, DType from, DType to);
  // Makes `slot`, which is a view or the latest result, what goes to the target.
  void finish(int slot);

  operator Program() const {  // NOLINT(google-explicit-constructor)
    return {{views_, viewCount_}, {instructions_, instructionCount_}, cost_};
  }

 private:
  size_t viewCount_ = 0;
  size_t instructionCount_ = 0;
  int cost_ = 0;
  // Only the counted entries are initialised.
  union {
    View views_[kMaxOperands];
  };
  union {
    Program::Instruction instructions_[Program::kMaxInstructions];
  };
};

}  // namespace foothill::backends::cpu
