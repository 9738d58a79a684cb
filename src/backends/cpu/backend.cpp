#include "backends/cpu/backend.h"

#include <algorithm>
#include <new>
#include <variant>

#include "backends/cpu/execution.h"
#include "backends/cpu/node_kernel.h"
#include "backends/cpu/single_row.h"
#include "backends/cpu/threads.h"
#include "backends/host_memory.h"
#include "backends/report.h"
#include "base/float_mode.h"

namespace foothill::backends {
namespace cpu {
namespace {

struct Steps {
  Steps(const FoothillGraph& graph, const FoothillAddress* addresses)
      : schedule(graph), layout(graph, schedule, schedule.toStage(graph, addresses)) {
    std::copy_n(addresses, graph.argumentCount, plannedAddresses);
  }

  const char* run(const FoothillLaunch& launch) const {
    const bool rebound =
        !std::equal(launch.addresses, launch.addresses + launch.graph->argumentCount, plannedAddresses);
    return Execution(launch, schedule, layout)
        .run(rebound ? schedule.toStage(*launch.graph, launch.addresses) : layout.staged);
  }

  Schedule schedule;
  WorkspaceLayout layout;
  FoothillAddress plannedAddresses[kMaxArguments];
};

using Plan = std::variant<SingleRow, Steps>;
static_assert(sizeof(Plan) <= FOOTHILL_PLAN_BYTES && std::is_trivially_destructible_v<Plan>);

// Returns the size of the workspace.
uint64_t makePlan(const FoothillGraph& graph, const FoothillAddress* addresses, FoothillPlan* storage) {
  auto& row = std::get<SingleRow>(*new (storage) Plan(std::in_place_type<SingleRow>));
  if (row.adopt(graph) && row.suits(addresses)) return 0;
  requireKernels(graph);
  return std::get<Steps>(*new (storage) Plan(std::in_place_type<Steps>, graph, addresses)).layout.bytes;
}

// Returns the name of the path.
const char* runPlan(const FoothillLaunch& launch) {
  const StandardFloatMode mode;
  const auto* plan = reinterpret_cast<const Plan*>(launch.plan);
  if (const auto* steps = std::get_if<Steps>(plan)) return steps->run(launch);
  const auto& row = std::get<SingleRow>(*plan);
  if (!row.suits(launch.addresses)) {
    const Schedule schedule(*launch.graph);
    return Execution(launch, schedule, {}).run(schedule.toStage(*launch.graph, launch.addresses));
  }
  row.run(launch.addresses);
  return "single row";
}

}  // namespace
}  // namespace cpu

FoothillBackend cpuBackend() {
  cpu::prepareThreadsForFork();
  FoothillBackend backend = hostMemoryBackend("cpu");
  backend.plan = [](void*, const FoothillGraph* graph, const FoothillAddress* addresses, FoothillPlan* plan,
                    uint64_t* workspaceBytes, FoothillReport* report) {
    return reported(report, [&] { *workspaceBytes = cpu::makePlan(*graph, addresses, plan); });
  };
  backend.run = [](void*, FoothillQueue, const FoothillLaunch* launch, FoothillReport* report) {
    return reported(report, [&] { report->path = cpu::runPlan(*launch); });
  };
  backend.describePlan = [](void*, const FoothillGraph* graph, const FoothillPlan*, int32_t* steps) {
    const cpu::Schedule schedule(*graph);
    for (int node = 0; node < graph->nodeCount; ++node) steps[node] = schedule.stepOf(node);
  };
  return backend;
}

}  // namespace foothill::backends
