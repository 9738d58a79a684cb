#include "runtime/calls/staged_plan.h"

#include <numeric>

#include "backends/report.h"
#include "ir/workspace.h"

namespace foothill::runtime {

StagedPlan::StagedPlan(const Ranks& ranks, std::vector<Collective> collectives)
    : group(ranks.name()),
      rank(ranks.rank()),
      size(ranks.size()),
      collectives(std::move(collectives)),
      stages_(this->collectives.size() + 1) {}

std::vector<FoothillAddress> StagedPlan::Planned::own(const FoothillAddress* addresses) const {
  std::vector<FoothillAddress> picked;
  picked.reserve(stage.arguments.size());
  for (const int32_t position : stage.arguments) picked.push_back(addresses[position]);
  return picked;
}

bool StagedPlan::make(const FoothillBackend& backend, const Graph& whole, const FoothillAddress* addresses,
                      Offers& offers) {
  const auto count = static_cast<int>(collectives.size());
  uint64_t backendBytes = 0;
  for (int number = 0; number <= count; ++number) {
    Planned& planned = stages_[number];
    planned.stage = stageOf(arena_, whole, number, count);
    if (!planned.plan.make(backend, planned.stage.graph, planned.own(addresses).data(), offers)) return false;
    backendBytes = std::max(backendBytes, planned.plan.workspaceBytes());
  }

  // A stage and the collective after it count as one step.
  std::vector<WorkspaceBuffer> buffers;
  for (int number = 0; number < count; ++number) {
    const Collective& collective = collectives[number];
    const auto bytesOf = [&](const std::vector<uint64_t>& parts) {
      return std::accumulate(parts.begin(), parts.end(), uint64_t{0}) * sizeOf(collective.dtype);
    };
    buffers.push_back({bytesOf(collective.sends), number, number});
    buffers.push_back({bytesOf(collective.receives), number, count});
  }
  buffers.push_back({backendBytes, 0, count});
  offsets_.resize(buffers.size());
  workspaceBytes_ = planWorkspace(buffers, offsets_.data());
  return true;
}

FoothillAddress StagedPlan::addressIn(FoothillAddress workspace, int slot) const {
  return workspace == 0 ? 0 : alignedWorkspace(workspace) + offsets_[Collective::sentSlot(0) - slot];
}

FoothillStatus StagedPlan::run(int stage, FoothillQueue queue, const FoothillAddress* addresses,
                               FoothillAddress workspace, FoothillReport* report) const noexcept {
  const Planned& planned = stages_[stage];
  std::vector<FoothillAddress> own;
  const FoothillStatus status = backends::reported(report, [&] { own = planned.own(addresses); });
  if (status != FOOTHILL_OK) return status;
  return planned.plan.run(planned.stage.graph, queue, own.data(), alignedWorkspace(workspace) + offsets_.back(),
                          report);
}

}  // namespace foothill::runtime
