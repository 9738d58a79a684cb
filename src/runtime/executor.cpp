#include "runtime/executor.h"

#include <memory>
#include <numeric>

#include "backends/report.h"
#include "base/error.h"
#include "base/log.h"
#include "graph/mermaid.h"

namespace foothill::runtime {

Executor::~Executor() {
  if (backend_ != nullptr && backend_->releasePlan != nullptr) backend_->releasePlan(backend_->self, plan_);
  std::destroy(bound_.begin(), bound_.end());
}

bool Executor::plan(const FoothillBackend& backend) {
  graph_.finish();
  if (graph().nodeCount == 0) return true;
  plan_ = reinterpret_cast<FoothillPlan*>(arena_.allocate<std::byte>(FOOTHILL_PLAN_BYTES));
  backends::Report report;
  const FoothillStatus status =
      backend.plan(backend.self, &graph(), addresses(0).data(), plan_, &workspaceBytes_, &report);
  if (status == FOOTHILL_DECLINED) {
    if (graph_.hasComposites()) return false;
    fail(kStatusNoKernel, "the backend {} declined the graph: {}", backend.name, report.text());
  }
  if (status != FOOTHILL_OK) {
    fail(status == FOOTHILL_OUT_OF_MEMORY ? kStatusNoExecutor : kStatusInternal,
         "the backend {} could not plan the graph: {}", backend.name, report.text());
  }
  backend_ = &backend;
  // With room to align them.
  if (!resizes().empty()) workspaceBytes_ += (resizes().size() + 1) * sizeof(int64_t);
  if (logs(LogLevel::kDebug)) logGraph();
  return true;
}

void Executor::logGraph() const {
  std::vector<int32_t> steps(graph().nodeCount);
  std::iota(steps.begin(), steps.end(), 0);
  if (backend_->describePlan != nullptr) backend_->describePlan(backend_->self, &graph(), plan_, steps.data());
  writeLog(LogLevel::kDebug, format("{}: {} bytes of workspace on the backend {}\n{}", graph().name, workspaceBytes_,
                                    backend_->name, toMermaid(graph(), steps.data())));
}

FoothillAddress Executor::countsIn(FoothillAddress workspace) const {
  return workspace == 0 ? 0 : (workspace + workspaceBytes_ - resizes().size() * sizeof(int64_t)) & -sizeof(int64_t);
}

Addresses Executor::addresses(FoothillAddress workspace) const {
  Addresses all(graph().argumentCount);
  FoothillAddress* const next = all.data();
  for (int argument = 0, count = graph().argumentCount; argument < count; ++argument) {
    const auto [slot, byteOffset] = binding(argument);
    const FoothillAddress base = slot == Graph::Binding::kCounts ? countsIn(workspace) : bound_[slot].tensor->address();
    next[argument] = base == 0 ? 0 : base + static_cast<uint64_t>(byteOffset);
  }
  return all;
}

FoothillStatus Executor::run(FoothillQueue queue, const FoothillAddress* addresses, FoothillAddress workspace,
                             FoothillReport* report) const {
  if (backend_ == nullptr) return FOOTHILL_OK;
  const FoothillLaunch launch{sizeof launch, &graph(), plan_, addresses, workspace};
  return backend_->run(backend_->self, queue, &launch, report);
}

}  // namespace foothill::runtime
