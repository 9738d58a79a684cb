#include "backends/cpu/backend.h"

#include <new>

#include "backends/cpu/loop/threads.h"
#include "backends/cpu/plan/plan.h"
#include "backends/host_memory.h"
#include "backends/report.h"
#include "base/float_mode.h"

namespace foothill::backends {

FoothillBackend cpuBackend() {
  cpu::prepareThreadsForFork();
  FoothillBackend backend = hostMemoryBackend("cpu");
  backend.plan = [](void*, const FoothillGraph* graph, const FoothillAddress* addresses, FoothillPlan* plan,
                    uint64_t* workspaceBytes, FoothillReport* report) {
    return reported(report, [&] { *workspaceBytes = (new (plan) cpu::Plan(*graph, addresses))->workspaceBytes(); });
  };
  backend.run = [](void*, FoothillQueue, const FoothillLaunch* launch, FoothillReport* report) {
    return reported(report, [&] {
      if (launch->graph->argumentCount == 1 && ranWithoutPages(*launch)) {
        report->path = "dropped pages";
        return;
      }
      const StandardFloatMode mode;
      report->path = reinterpret_cast<const cpu::Plan*>(launch->plan)->run(*launch);
    });
  };
  backend.releasePlan = [](void*, FoothillPlan* plan) { reinterpret_cast<cpu::Plan*>(plan)->~Plan(); };
  backend.describePlan = [](void*, const FoothillGraph* graph, const FoothillPlan* plan, int32_t* steps) {
    Report ignored;  // short of memory, the log shows nothing as fused
    reported(&ignored, [&] { reinterpret_cast<const cpu::Plan*>(plan)->describe(*graph, steps); });
  };
  return backend;
}

}  // namespace foothill::backends
