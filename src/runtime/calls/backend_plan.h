#pragma once

#include <foothill/backend.h>

#include "ir/offers.h"

namespace foothill::runtime {

// A backend's plan for one graph, which outlives it.
class BackendPlan {
 public:
  BackendPlan() {}  // not defaulted, which could clear the storage
  BackendPlan(const BackendPlan&) = delete;
  BackendPlan& operator=(const BackendPlan&) = delete;
  ~BackendPlan();

  // False if the backend declined the graph, and `offers` has moved on to another form.
  bool make(const FoothillBackend& backend, const FoothillGraph& graph, const FoothillAddress* addresses,
            Offers& offers);
  // Null for a graph without nodes, as for empty tensors, which runs without reaching a backend.
  const FoothillBackend* backend() const { return backend_; }
  uint64_t workspaceBytes() const { return workspaceBytes_; }

  FoothillStatus run(const FoothillGraph& graph, FoothillQueue queue, const FoothillAddress* addresses,
                     FoothillAddress workspace, FoothillReport* report) const {
    if (backend_ == nullptr) return FOOTHILL_OK;
    const FoothillLaunch launch{sizeof launch, &graph, storage(), addresses, workspace, workspaceBytes_};
    return backend_->run(backend_->self, queue, &launch, report);
  }

 private:
  FoothillPlan* storage() const { return reinterpret_cast<FoothillPlan*>(storage_); }
  void log(const FoothillGraph& graph) const;

  const FoothillBackend* backend_ = nullptr;
  uint64_t workspaceBytes_ = 0;
  alignas(16) mutable std::byte storage_[FOOTHILL_PLAN_BYTES];
};

}  // namespace foothill::runtime
