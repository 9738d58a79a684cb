#include "backends/cpu/plan/plan.h"

#include <algorithm>
#include <memory>

#include "backends/trace/step_paths.h"
#include "ir/workspace.h"

namespace foothill::backends::cpu {
namespace {

// What planning needs only for a moment.
struct PassingArena {
  PassingArena() {}  // not defaulted, which would clear the room
  alignas(16) std::byte room[4096];
  Arena arena{room};
};

[[gnu::noinline]] const char* runWatched(const Compiled& compiled, const Memory& memory) {
  const char* path = nullptr;
  for (const Step& step : compiled.steps) StepPaths::current()->add(path = step.run(memory, compiled.scratchOffset));
  return path;
}

}  // namespace

Plan::Plan(const FoothillGraph& graph, const FoothillAddress* addresses) {
  PassingArena passing;
  addresses_ = arena_.copy<FoothillAddress>({addresses, addresses + graph.argumentCount}).data();
  meetings_ = arena_.copy(findMeetings(passing.arena, graph, addresses));
  compiled_ = compile(arena_, passing.arena, graph, addresses, Schedule(passing.arena, graph, meetings_));
}

const char* Plan::run(const FoothillLaunch& launch) const {
  for (int argument = 0; argument < launch.graph->argumentCount; ++argument) {
    if (launch.addresses[argument] != addresses_[argument]) return runRebound(launch);
  }
  return runSteps(launch.addresses, launch.workspace);
}

inline const char* Plan::runSteps(const FoothillAddress* addresses, FoothillAddress workspace) const {
  const Memory memory{addresses, alignedWorkspace(workspace)};
  if (compiled_.steps.size() > 1 && StepPaths::current() != nullptr) return runWatched(compiled_, memory);
  const char* path = nullptr;
  for (const Step& step : compiled_.steps) path = step.run(memory, compiled_.scratchOffset);
  return path;
}

const char* Plan::runRebound(const FoothillLaunch& launch) const {
  PassingArena passing;
  const std::span<const Meeting> meetings = findMeetings(passing.arena, *launch.graph, launch.addresses);
  if (meetings.empty() || std::ranges::equal(meetings, meetings_)) return runSteps(launch.addresses, launch.workspace);

  // The size of the workspace was promised before this overlap came about.
  const Plan fresh(*launch.graph, launch.addresses);
  if (fresh.workspaceBytes() <= workspaceBytes()) return fresh.runSteps(launch.addresses, launch.workspace);
  const auto own = std::make_unique_for_overwrite<std::byte[]>(fresh.workspaceBytes());
  return fresh.runSteps(launch.addresses, std::bit_cast<FoothillAddress>(own.get()));
}

void Plan::describe(const FoothillGraph& graph, int32_t* steps) const {
  PassingArena passing;
  const Schedule schedule(passing.arena, graph, meetings_);
  for (int index = graph.nodeCount - 1; index >= 0; --index) steps[index] = schedule.node(index).step;
}

}  // namespace foothill::backends::cpu
