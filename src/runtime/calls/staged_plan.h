#pragma once

#include <string>

#include "ir/stages.h"
#include "runtime/calls/backend_plan.h"

namespace foothill::runtime {

// The plan of a call that has collectives: a stage before each of them, and one after the last.
class StagedPlan {
 public:
  StagedPlan(const Ranks& ranks, std::vector<Collective> collectives);

  // As BackendPlan::make. `addresses` are those of the whole graph's arguments, here and in `run`.
  bool make(const FoothillBackend& backend, const Graph& whole, const FoothillAddress* addresses, Offers& offers);
  uint64_t workspaceBytes() const { return workspaceBytes_; }
  // Of the argument with one of a Collective's slots.
  FoothillAddress addressIn(FoothillAddress workspace, int slot) const;
  FoothillStatus run(int stage, FoothillQueue queue, const FoothillAddress* addresses, FoothillAddress workspace,
                     FoothillReport* report) const noexcept;

  // What the definition was told of its ranks.
  const std::string group;
  const int64_t rank;
  const int64_t size;
  const std::vector<Collective> collectives;

 private:
  struct Planned {
    Stage stage{};
    BackendPlan plan;

    std::vector<FoothillAddress> own(const FoothillAddress* addresses) const;
  };

  Arena arena_;
  std::vector<Planned> stages_;
  std::vector<uint64_t> offsets_;  // the two arguments of each collective, and then the backend's share
  uint64_t workspaceBytes_ = 0;
};

}  // namespace foothill::runtime
