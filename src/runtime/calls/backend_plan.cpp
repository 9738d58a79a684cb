#include "runtime/calls/backend_plan.h"

#include <numeric>
#include <vector>

#include "backends/report.h"
#include "base/error.h"
#include "base/log.h"
#include "ir/mermaid.h"

namespace foothill::runtime {

BackendPlan::~BackendPlan() {
  if (backend_ != nullptr && backend_->releasePlan != nullptr) backend_->releasePlan(backend_->self, storage());
}

bool BackendPlan::make(const FoothillBackend& backend, const FoothillGraph& graph, const FoothillAddress* addresses,
                       Offers& offers) {
  if (graph.nodeCount == 0) return true;
  backends::Report report;
  const FoothillStatus status = backend.plan(backend.self, &graph, addresses, storage(), &workspaceBytes_, &report);
  if (status == FOOTHILL_DECLINED) {
    if (offers.followDeclined(graph)) return false;
    fail(kStatusNoKernel, "the backend {} declined the graph: {}", backend.name, report.text());
  }
  if (status != FOOTHILL_OK) {
    fail(status == FOOTHILL_OUT_OF_MEMORY ? kStatusNoExecutor : kStatusInternal,
         "the backend {} could not plan the graph: {}", backend.name, report.text());
  }
  backend_ = &backend;
  if (logs(LogLevel::kDebug)) log(graph);
  return true;
}

void BackendPlan::log(const FoothillGraph& graph) const {
  std::vector<int32_t> steps(graph.nodeCount);
  std::iota(steps.begin(), steps.end(), 0);
  if (backend_->describePlan != nullptr) backend_->describePlan(backend_->self, &graph, storage(), steps.data());
  writeLog(LogLevel::kDebug, format("{}: {} bytes of workspace on the backend {}\n{}", graph.name, workspaceBytes_,
                                    backend_->name, toMermaid(graph, steps.data())));
}

}  // namespace foothill::runtime
