#include "backends/cpu/program.h"

#include <foothill/backend.h>

#include <new>

#include "base/error.h"
#include "kernels/cpu/cast_route.h"
#include "kernels/cpu/convert.h"

namespace foothill::backends::cpu {

int Program::read(const View& source) {
  if (viewCount_ == kMaxOperands) fail(FOOTHILL_FAILED, "a fused step has more than {} operands", kMaxOperands);
  new (&views_[viewCount_]) View(source);
  return viewCount_++;
}

int Program::apply(const Kernel& kernel, std::span<const int> inputs) {
  if (instructionCount_ == kMaxInstructions)
    fail(FOOTHILL_FAILED, "a fused step has more than {} kernels", kMaxInstructions);
  Instruction& instruction = *new (&instructions_[instructionCount_]) Instruction{kernel, {}, 0};
  for (size_t input = 0; input < inputs.size(); ++input) {
    const int slot = inputs[input];
    instruction.inputs[input] = static_cast<uint8_t>(slot);
    if (slot < kMaxOperands && views_[slot].size() > kernel.inSizes[input]) instruction.widened |= 1 << input;
  }
  return slotOfResult(static_cast<size_t>(instructionCount_++));
}

int Program::convert(int slot, DType from, DType to) {
  for (const Kernel& step : CastRoute(from, to)) slot = apply(step, {&slot, 1});
  return slot;
}

void Program::finish(int slot) {
  if (slot < kMaxOperands) apply(copyKernel(views_[kTarget].size()), {&slot, 1});
}

}  // namespace foothill::backends::cpu
