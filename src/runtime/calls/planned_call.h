#pragma once

#include <foothill/backend.h>

#include <atomic>
#include <memory>

#include "ir/errand.h"
#include "runtime/calls/staged_plan.h"

namespace foothill::runtime {

// The graph of a call and the backend's plan for it. It knows no descriptor, and once planned never changes, so the
// executors of equal calls share one.
class PlannedCall {
 public:
  struct Release {
    void operator()(PlannedCall* call) const {
      if (call->owners_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete call;
    }
  };
  using Ref = std::unique_ptr<PlannedCall, Release>;

  PlannedCall(const char* name, Chip chip, const NodeKinds& expanded) : graph_(arena_, name, chip, expanded) {}
  PlannedCall(const PlannedCall&) = delete;
  PlannedCall& operator=(const PlannedCall&) = delete;

  Ref share() {
    owners_.fetch_add(1, std::memory_order_relaxed);
    return Ref(this);
  }

  Graph& builder() { return graph_; }
  const Graph& graph() const { return graph_; }
  // For a graph that has collectives.
  void cutIntoStages(const Ranks& ranks, std::vector<Collective> collectives) {
    staged_ = std::make_unique<StagedPlan>(ranks, std::move(collectives));
  }
  const StagedPlan* staged() const { return staged_.get(); }
  // For a graph that has neither collectives nor counts.
  Errand& addErrand() { return *(errand_ = std::make_unique<Errand>(graph_)); }
  const Errand* errand() const { return errand_.get(); }
  // For a finished graph. False if the backend declined it, and `offers` has moved on to another form.
  bool plan(const FoothillBackend& backend, const FoothillAddress* addresses, Offers& offers);
  // The backend's share, and then the counts of the resized outputs, or the errand's deliveries.
  uint64_t workspaceBytes() const { return workspaceBytes_; }
  FoothillAddress countsIn(FoothillAddress workspace) const;
  // Of an argument whose binding has a slot below 0.
  FoothillAddress addressIn(FoothillAddress workspace, int slot) const;

  FoothillStatus run(int stage, FoothillQueue queue, const FoothillAddress* addresses, FoothillAddress workspace,
                     FoothillReport* report) const {
    if (staged_) return staged_->run(stage, queue, addresses, workspace, report);
    return plan_.run(graph_.data(), queue, addresses, workspace, report);
  }

  // After a run in checking mode: whether the graph's complaint holds.
  bool foundCauseForComplaint(FoothillQueue queue, FoothillAddress workspace) const noexcept;

  // What the cache knows it by.
  std::span<const uint64_t> key() const { return key_; }
  void setKey(std::span<const uint64_t> words) { key_ = arena_.copy(words); }

 private:
  std::atomic<int> owners_ = 1;
  std::span<const uint64_t> key_;
  uint64_t workspaceBytes_ = 0;
  alignas(16) std::byte room_[2560];
  Arena arena_{room_};
  Graph graph_;
  BackendPlan plan_;
  std::unique_ptr<StagedPlan> staged_;  // in its place
  std::unique_ptr<Errand> errand_;
};

}  // namespace foothill::runtime
