#pragma once

#include "backends/cpu/plan/compiler.h"

namespace foothill::backends::cpu {

// A graph, fused and compiled for the way in which its arguments overlap. A launch only binds addresses and runs.
class Plan {
 public:
  Plan(const FoothillGraph& graph, const FoothillAddress* addresses);

  uint64_t workspaceBytes() const { return compiled_.workspaceBytes; }
  // Returns the name of the last step's path.
  const char* run(const FoothillLaunch& launch) const;
  // As FoothillBackend::describePlan.
  void describe(const FoothillGraph& graph, int32_t* steps) const;

 private:
  const char* runSteps(const FoothillAddress* addresses, FoothillAddress workspace) const;
  const char* runRebound(const FoothillLaunch& launch) const;

  alignas(16) std::byte room_[FOOTHILL_PLAN_BYTES - 96];
  Arena arena_{room_};
  const FoothillAddress* addresses_;
  std::span<const Meeting> meetings_;
  Compiled compiled_;
};
static_assert(sizeof(Plan) <= FOOTHILL_PLAN_BYTES);

}  // namespace foothill::backends::cpu
