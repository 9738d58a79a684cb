#include "runtime/calls/planned_call.h"

#include <bit>
#include <numeric>
#include <vector>

#include "backends/report.h"
#include "base/error.h"
#include "base/log.h"
#include "ir/mermaid.h"

namespace foothill::runtime {

PlannedCall::~PlannedCall() {
  if (backend_ != nullptr && backend_->releasePlan != nullptr) backend_->releasePlan(backend_->self, planStorage());
}

bool PlannedCall::plan(const FoothillBackend& backend, const FoothillAddress* addresses, Offers& offers) {
  if (graph_.data().nodeCount == 0) return true;
  backends::Report report;
  const FoothillStatus status =
      backend.plan(backend.self, &graph_.data(), addresses, planStorage(), &workspaceBytes_, &report);
  if (status == FOOTHILL_DECLINED) {
    if (offers.followDeclined(graph_.data())) return false;
    fail(kStatusNoKernel, "the backend {} declined the graph: {}", backend.name, report.text());
  }
  if (status != FOOTHILL_OK) {
    fail(status == FOOTHILL_OUT_OF_MEMORY ? kStatusNoExecutor : kStatusInternal,
         "the backend {} could not plan the graph: {}", backend.name, report.text());
  }
  backend_ = &backend;
  // With room to align them.
  if (graph_.countCount() > 0) workspaceBytes_ += (graph_.countCount() + 1) * sizeof(int64_t);
  if (logs(LogLevel::kDebug)) logGraph();
  return true;
}

FoothillAddress PlannedCall::countsIn(FoothillAddress workspace) const {
  return workspace == 0 ? 0 : (workspace + workspaceBytes_ - graph_.countCount() * sizeof(int64_t)) & -sizeof(int64_t);
}

bool PlannedCall::foundCauseForComplaint(FoothillQueue queue, FoothillAddress workspace) const noexcept {
  int64_t mistaken = 0;
  const FoothillCopy word{
      FOOTHILL_COPY_DEVICE_TO_HOST, std::bit_cast<uint64_t>(&mistaken), countsIn(workspace), 8, 8, 8, 1};
  backends::Report report;
  // On the queue, so that it follows the launch. Checking mode finishes such a copy before it returns.
  return backend_->copy(backend_->self, queue, &word, &report) == FOOTHILL_OK && mistaken != 0;
}

void PlannedCall::logGraph() const {
  const FoothillGraph& data = graph_.data();
  std::vector<int32_t> steps(data.nodeCount);
  std::iota(steps.begin(), steps.end(), 0);
  if (backend_->describePlan != nullptr) backend_->describePlan(backend_->self, &data, planStorage(), steps.data());
  writeLog(LogLevel::kDebug, format("{}: {} bytes of workspace on the backend {}\n{}", data.name, workspaceBytes_,
                                    backend_->name, toMermaid(data, steps.data())));
}

}  // namespace foothill::runtime
