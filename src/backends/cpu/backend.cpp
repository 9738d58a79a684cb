#include "backends/cpu/backend.h"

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
      : schedule(graph), layout(graph, schedule, schedule.toStage(graph, addresses)) {}

  Schedule schedule;
  WorkspaceLayout layout;
};

using Plan = std::variant<SingleRow, Steps>;
static_assert(sizeof(Plan) <= FOOTHILL_PLAN_BYTES && std::is_trivially_destructible_v<Plan>);

// Returns the size of the workspace.
uint64_t makePlan(const FoothillGraph& graph, const FoothillAddress* addresses, FoothillPlan* storage) {
  if (const std::optional<SingleRow> row = SingleRow::of(graph); row && row->suits(graph, addresses)) {
    new (storage) Plan(*row);
    return 0;
  }
  requireKernels(graph);
  return std::get<Steps>(*new (storage) Plan(std::in_place_type<Steps>, graph, addresses)).layout.bytes;
}

// Returns the name of the path.
const char* runPlan(const FoothillLaunch& launch) {
  const StandardFloatMode mode;
  const auto* plan = reinterpret_cast<const Plan*>(launch.plan);
  if (const auto* steps = std::get_if<Steps>(plan)) return Execution(launch, steps->schedule, steps->layout).run();
  const auto& row = std::get<SingleRow>(*plan);
  if (!row.suits(*launch.graph, launch.addresses)) return Execution(launch, Schedule(*launch.graph), {}).run();
  row.run(*launch.graph, launch.addresses);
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
