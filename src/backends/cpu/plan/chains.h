#pragma once

#include <foothill/backend.h>

#include "backends/cpu/loop/program.h"
#include "base/arena.h"

namespace foothill::backends::cpu {

// What an instruction computes, if it is one whole node.
struct Meaning {
  int32_t op = -1;
  DType result = DType::kUndefined;
};

// Makes a chain of each run of instructions that one can take. None spans the start of instruction `border`.
void linkChains(Arena& lasting, std::span<const View> views, std::span<Program::Instruction> instructions,
                const Meaning* meanings, int border);

}  // namespace foothill::backends::cpu
