#include "runtime/calls/planned_call.h"

#include <bit>

#include "backends/report.h"

namespace foothill::runtime {

bool PlannedCall::plan(const FoothillBackend& backend, const FoothillAddress* addresses, Offers& offers) {
  if (staged_) {
    if (!staged_->make(backend, graph_, addresses, offers)) return false;
    workspaceBytes_ = staged_->workspaceBytes();
    return true;
  }
  if (!plan_.make(backend, graph_.data(), addresses, offers)) return false;
  workspaceBytes_ = plan_.workspaceBytes();
  // With room to align them.
  if (graph_.countCount() > 0) workspaceBytes_ += (graph_.countCount() + 1) * sizeof(int64_t);
  if (errand_ && errand_->deliveredBytes() > 0) workspaceBytes_ += errand_->deliveredBytes() + sizeof(int64_t);
  return true;
}

FoothillAddress PlannedCall::countsIn(FoothillAddress workspace) const {
  return workspace == 0 ? 0 : (workspace + workspaceBytes_ - graph_.countCount() * sizeof(int64_t)) & -sizeof(int64_t);
}

FoothillAddress PlannedCall::addressIn(FoothillAddress workspace, int slot) const {
  if (errand_) return workspace == 0 ? 0 : (workspace + workspaceBytes_ - errand_->deliveredBytes()) & -sizeof(int64_t);
  return slot == Graph::Binding::kCounts ? countsIn(workspace) : staged_->addressIn(workspace, slot);
}

bool PlannedCall::foundCauseForComplaint(FoothillQueue queue, FoothillAddress workspace) const noexcept {
  int64_t mistaken = 0;
  const FoothillCopy word{
      FOOTHILL_COPY_DEVICE_TO_HOST, std::bit_cast<uint64_t>(&mistaken), countsIn(workspace), 8, 8, 8, 1};
  backends::Report report;
  const FoothillBackend& backend = *plan_.backend();
  // On the queue, so that it follows the launch. Checking mode finishes such a copy before it returns.
  return backend.copy(backend.self, queue, &word, &report) == FOOTHILL_OK && mistaken != 0;
}

}  // namespace foothill::runtime
