#pragma once

#include "backends/cpu/plan/schedule.h"
#include "backends/cpu/plan/step.h"

namespace foothill::backends::cpu {

struct Compiled {
  std::span<const Step> steps;
  uint64_t scratchOffset = 0;  // where in the workspace every routine's scratch memory begins
  uint64_t workspaceBytes = 0;
};

// Places the values and turns a schedule into steps, which lie in `lasting`. Throws FOOTHILL_DECLINED for a node that
// has no kernel.
Compiled compile(Arena& lasting, Arena& passing, const FoothillGraph& graph, const FoothillAddress* addresses,
                 const Schedule& schedule);

}  // namespace foothill::backends::cpu
