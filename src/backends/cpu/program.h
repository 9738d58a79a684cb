#pragma once

#include "backends/cpu/nest.h"

namespace foothill::backends::cpu {

// Row kernels that feed one another, from source views to one target view. A slot names a view or a kernel's result.
class Program {
 public:
  static constexpr int kMaxInstructions = 32;
  static constexpr int kMaxSlots = kMaxOperands + kMaxInstructions;
  static constexpr int kTarget = 0;

  struct Instruction {
    Kernel kernel;
    uint8_t inputs[kMaxRowInputs];
    uint8_t widened;  // as in Row
  };

  explicit Program(const View& target) { read(target); }
  // Copies `source` to `target`, broadcasting and converting as needed.
  Program(const View& target, const View& source) : Program(target) {
    finish(convert(read(source), source.dtype, target.dtype));
  }

  // Each of these returns a slot.
  int read(const View& source);
  int apply(const Kernel& kernel, std::span<const int> inputs);
  int convert(int slot, DType from, DType to);
  // Makes `slot`, which is a view or the latest result, what goes to the target.
  void finish(int slot);

  // The target, then the sources; their slots are their positions.
  std::span<const View> views() const { return {views_, static_cast<size_t>(viewCount_)}; }
  // The last one writes the target.
  std::span<const Instruction> instructions() const { return {instructions_, static_cast<size_t>(instructionCount_)}; }
  static int slotOfResult(size_t instruction) { return kMaxOperands + static_cast<int>(instruction); }

 private:
  int viewCount_ = 0;
  int instructionCount_ = 0;
  // Only the counted entries are initialised.
  union {
    View views_[kMaxOperands];
  };
  union {
    Instruction instructions_[kMaxInstructions];
  };
};

}  // namespace foothill::backends::cpu
