#include "backends/cpu/backend.h"

#include <algorithm>
#include <new>
#include <variant>

#include "backends/cpu/execution.h"
#include "backends/cpu/indexed/range_rows.h"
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

using Plan = std::variant<SingleRow, RangeRows, Steps>;
static_assert(sizeof(Plan) <= FOOTHILL_PLAN_BYTES && std::is_trivially_destructible_v<Plan>);

template <class ShortCut>
bool planShortCut(const FoothillGraph& graph, const FoothillAddress* addresses, FoothillPlan* storage) {
  auto& shortCut = std::get<ShortCut>(*new (storage) Plan(std::in_place_type<ShortCut>));
  return shortCut.adopt(graph) && shortCut.suits(addresses);
}

// Returns the size of the workspace.
uint64_t makePlan(const FoothillGraph& graph, const FoothillAddress* addresses, FoothillPlan* storage) {
  if (planShortCut<SingleRow>(graph, addresses, storage) || planShortCut<RangeRows>(graph, addresses, storage))
    return 0;
  requireKernels(graph);
  return std::get<Steps>(*new (storage) Plan(std::in_place_type<Steps>, graph, addresses)).layout.bytes;
}

template <class ShortCut>
const char* runShortCut(const ShortCut& shortCut, const FoothillLaunch& launch) {
  if (!shortCut.suits(launch.addresses)) {
    const Schedule schedule(*launch.graph);
    return Execution(launch, schedule, {}).run(schedule.toStage(*launch.graph, launch.addresses));
  }
  shortCut.run(launch.addresses);
  return ShortCut::kPath;
}

// Returns the name of the path.
const char* runPlan(const FoothillLaunch& launch) {
  const StandardFloatMode mode;
  const auto* plan = reinterpret_cast<const Plan*>(launch.plan);
  if (const auto* row = std::get_if<SingleRow>(plan)) return runShortCut(*row, launch);
  if (const auto* rows = std::get_if<RangeRows>(plan)) return runShortCut(*rows, launch);
  return std::get<Steps>(*plan).run(launch);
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
