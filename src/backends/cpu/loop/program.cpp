#include "backends/cpu/loop/program.h"

#include <foothill/backend.h>

#include <new>

#include "base/error.h"
#include "kernels/cpu/cast_route.h"
#include "kernels/cpu/convert.h"

namespace foothill::backends::cpu {

int ProgramBuilder::read(const View& source) {
  if (viewCount_ == kMaxOperands) fail(FOOTHILL_FAILED, "a fused step has more than {} operands", kMaxOperands);
  new (&views_[viewCount_]) View(source);
  return static_cast<int>(viewCount_++);
}

int ProgramBuilder::apply(const Kernel& kernel, std::span<const int> inputs, int cost) {
  if (instructionCount_ == Program::kMaxInstructions)
    fail(FOOTHILL_FAILED, "a fused step has more than {} kernels", Program::kMaxInstructions);
  cost_ += cost;
  auto& instruction = *new (&instructions_[instructionCount_]) Program::Instruction{kernel, {}, 0};
  for (size_t input = 0; input < inputs.size(); ++input) {
    const int slot = inputs[input];
    instruction.inputs[input] = static_cast<uint8_t>(slot);
    if (slot < kMaxOperands && views_[slot].size() > kernel.inSizes[input]) instruction.widened |= 1 << input;
  }
  return Program::slotOfResult(instructionCount_++);
}

int ProgramBuilder::convert(int slot, DType from, DType to) {
  const CastRoute route(from, to);
  if (!route.exists()) fail(FOOTHILL_DECLINED, "it has no Cast kernel from {} to {}", from, to);
  for (const Kernel& step : route) slot = apply(step, {&slot, 1});
  return slot;
}

void ProgramBuilder::finish(int slot) {
  if (slot < kMaxOperands) apply(copyKernel(views_[Program::kTarget].size()), {&slot, 1}, 0);
}

}  // namespace foothill::backends::cpu
