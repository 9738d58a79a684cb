#include "runtime/executor.h"

#include <memory>
#include <numeric>

#include "backends/report.h"
#include "base/error.h"
#include "base/log.h"
#include "graph/mermaid.h"

namespace foothill::runtime {

Executor::~Executor() {
  if (backend_ != nullptr && backend_->releasePlan != nullptr) backend_->releasePlan(backend_->self, planStorage());
  std::destroy_n(bound_, boundCount_);
}

void Executor::plan(const FoothillBackend& backend) {
  if (graph().nodeCount == 0) return;
  FoothillAddress addresses[kMaxArguments];
  readAddresses(addresses);
  backends::Report report;
  const FoothillStatus status =
      backend.plan(backend.self, &graph(), addresses, planStorage(), &workspaceBytes_, &report);
  if (status == FOOTHILL_DECLINED) {
    fail(kStatusNoKernel, "the backend {} declined the graph: {}", backend.name, report.text());
  }
  if (status != FOOTHILL_OK) {
    fail(status == FOOTHILL_OUT_OF_MEMORY ? kStatusNoExecutor : kStatusInternal,
         "the backend {} could not plan the graph: {}", backend.name, report.text());
  }
  backend_ = &backend;
  if (logs(LogLevel::kDebug)) logGraph();
}

void Executor::logGraph() const {
  int32_t steps[kMaxNodes];
  std::iota(std::begin(steps), std::end(steps), 0);
  if (backend_->describePlan != nullptr) backend_->describePlan(backend_->self, &graph(), planStorage(), steps);
  writeLog(LogLevel::kDebug, format("{}: {} bytes of workspace on the backend {}\n{}", graph().name, workspaceBytes_,
                                    backend_->name, toMermaid(graph(), steps)));
}

void Executor::readAddresses(FoothillAddress* addresses) const {
  for (int argument = 0, count = graph().argumentCount; argument < count; ++argument) {
    const auto [slot, byteOffset] = binding(argument);
    const FoothillAddress base = bound_[slot].tensor->address();
    addresses[argument] = base == 0 ? 0 : base + static_cast<uint64_t>(byteOffset);
  }
}

FoothillStatus Executor::run(FoothillQueue queue, const FoothillAddress* addresses, FoothillAddress workspace,
                             FoothillReport* report) const {
  if (backend_ == nullptr) return FOOTHILL_OK;
  const FoothillLaunch launch{sizeof launch, &graph(), planStorage(), addresses, workspace};
  return backend_->run(backend_->self, queue, &launch, report);
}

}  // namespace foothill::runtime
