#pragma once

#include <foothill/backend.h>

#include <atomic>
#include <memory>

#include "ir/graph.h"
#include "ir/offers.h"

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
  ~PlannedCall();

  Ref share() {
    owners_.fetch_add(1, std::memory_order_relaxed);
    return Ref(this);
  }

  Graph& builder() { return graph_; }
  const Graph& graph() const { return graph_; }
  // For a finished graph. False if the backend declined it, and `offers` has moved on to another form.
  bool plan(const FoothillBackend& backend, const FoothillAddress* addresses, Offers& offers);
  // The backend's share, and then the counts of the resized outputs.
  uint64_t workspaceBytes() const { return workspaceBytes_; }
  FoothillAddress countsIn(FoothillAddress workspace) const;

  // A graph without nodes, as for empty tensors, succeeds without reaching the backend.
  FoothillStatus run(FoothillQueue queue, const FoothillAddress* addresses, FoothillAddress workspace,
                     FoothillReport* report) const {
    if (backend_ == nullptr) return FOOTHILL_OK;
    const FoothillLaunch launch{sizeof launch, &graph_.data(), planStorage(), addresses, workspace};
    return backend_->run(backend_->self, queue, &launch, report);
  }

  // After a run in checking mode: whether the graph's complaint holds.
  bool foundCauseForComplaint(FoothillQueue queue, FoothillAddress workspace) const noexcept;

  // What the cache knows it by.
  std::span<const uint64_t> key() const { return key_; }
  void setKey(std::span<const uint64_t> words) { key_ = arena_.copy(words); }

 private:
  FoothillPlan* planStorage() const { return reinterpret_cast<FoothillPlan*>(plan_); }
  void logGraph() const;

  std::atomic<int> owners_ = 1;
  std::span<const uint64_t> key_;
  const FoothillBackend* backend_ = nullptr;  // set once it has planned the graph
  uint64_t workspaceBytes_ = 0;
  alignas(16) std::byte room_[2560];
  Arena arena_{room_};
  Graph graph_;
  alignas(16) mutable std::byte plan_[FOOTHILL_PLAN_BYTES];
};

}  // namespace foothill::runtime
