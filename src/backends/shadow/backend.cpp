#include "backends/shadow/backend.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <vector>

#include "backends/host_memory.h"
#include "backends/report.h"
#include "backends/shadow/ranges.h"
#include "base/fork.h"
#include "ir/values.h"

namespace foothill::backends {
namespace {

constexpr uint64_t kLeastWorkspace = 512;
// A program may allocate the whole device and touch little of it.
constexpr uint64_t kMostPoisoned = uint64_t{1} << 30;
constexpr uint64_t kPoisonBytes = 256 << 10;

// The wrapper keeps the inner table's `self`, so that whatever it does not change needs no forwarding.
struct Shadowing {
  FoothillBackend inner;
  std::vector<uint16_t> poison = std::vector<uint16_t>(kPoisonBytes / 2, shadow::kPoison);
  std::map<const FoothillPlan*, uint64_t> workspaceBytes;
  std::set<FoothillPhysical> poisoned;
};
Shadowing* shadowing = nullptr;

const FoothillBackend& inner() { return shadowing->inner; }

FoothillStatus poison(FoothillQueue queue, FoothillAddress innerAddress, uint64_t bytes, FoothillReport* report) {
  // A backend fills only with single bytes.
  const auto from = std::bit_cast<uint64_t>(shadowing->poison.data());
  FoothillStatus status = FOOTHILL_OK;
  for (uint64_t done = 0; done < std::min(bytes, kMostPoisoned) && status == FOOTHILL_OK; done += kPoisonBytes) {
    const uint64_t width = std::min(bytes - done, kPoisonBytes);
    const FoothillCopy copy{FOOTHILL_COPY_HOST_TO_DEVICE, innerAddress + done, from, width, width, width, 1};
    status = inner().copy(inner().self, queue, &copy, report);
  }
  return status;
}

std::vector<FoothillAddress> translated(const FoothillGraph& graph, const FoothillAddress* addresses) {
  std::vector<FoothillAddress> result(graph.argumentCount);
  std::transform(addresses, addresses + graph.argumentCount, result.begin(), shadow::translate);
  return result;
}

FoothillStatus allocateShadowed(void* self, int32_t device, uint64_t bytes, FoothillAddress* address,
                                FoothillReport* report) {
  FoothillAddress real = 0;
  FoothillStatus status = inner().allocate(self, device, bytes, &real, report);
  if (status != FOOTHILL_OK) return status;
  status = poison(nullptr, real, bytes, report);
  if (status == FOOTHILL_OK) status = reported(report, [&] { *address = shadow::openForAllocation(bytes, real); });
  if (status != FOOTHILL_OK) inner().release(self, device, real, bytes);
  return status;
}

void releaseShadowed(void* self, int32_t device, FoothillAddress address, uint64_t bytes) {
  inner().release(self, device, shadow::close(address), bytes);
}

FoothillStatus allocateOwnPages(void* /*self*/, uint64_t bytes, void** pointer, FoothillReport* report) {
  return reported(report, [&] {
    *pointer = std::bit_cast<void*>(shadow::openPinned(bytes));
    shadow::poisonOnHost(*pointer, std::min(bytes, kMostPoisoned));
  });
}

void releaseOwnPages(void* /*self*/, void* pointer, uint64_t /*bytes*/) {
  shadow::close(std::bit_cast<FoothillAddress>(pointer));
}

FoothillStatus copyShadowed(void* self, FoothillQueue queue, const FoothillCopy* copy, FoothillReport* report) {
  FoothillCopy real = *copy;
  real.to = shadow::translate(copy->to);
  real.from = shadow::translate(copy->from);
  const FoothillStatus status = inner().copy(self, queue, &real, report);
  // The checker protects the host's pages as soon as this returns.
  const bool pending = queue != nullptr && copy->kind != FOOTHILL_COPY_DEVICE_TO_DEVICE;
  return status == FOOTHILL_OK && pending ? inner().finish(self, queue, report) : status;
}

FoothillStatus fillShadowed(void* self, FoothillQueue queue, FoothillAddress address, uint8_t byte, uint64_t count,
                            FoothillReport* report) {
  return inner().fill(self, queue, shadow::translate(address), byte, count, report);
}

void releasePlanShadowed(void* self, FoothillPlan* plan) {
  if (inner().releasePlan != nullptr) inner().releasePlan(self, plan);
  const PartLock lock(Part::kShadow);
  shadowing->workspaceBytes.erase(plan);
}

FoothillStatus planShadowed(void* self, const FoothillGraph* graph, const FoothillAddress* addresses,
                            FoothillPlan* plan, uint64_t* workspaceBytes, FoothillReport* report) {
  FoothillStatus status = inner().plan(self, graph, translated(*graph, addresses).data(), plan, workspaceBytes, report);
  if (status != FOOTHILL_OK) return status;
  *workspaceBytes = std::max(*workspaceBytes, kLeastWorkspace);
  status = reported(report, [&] {
    const PartLock lock(Part::kShadow);
    shadowing->workspaceBytes[plan] = *workspaceBytes;
  });
  if (status != FOOTHILL_OK) releasePlanShadowed(self, plan);
  return status;
}

FoothillStatus runShadowed(void* self, FoothillQueue queue, const FoothillLaunch* launch, FoothillReport* report) {
  std::vector<FoothillAddress> addresses;
  uint64_t bytes = 0;
  FoothillStatus status = reported(report, [&] {
    addresses = translated(*launch->graph, launch->addresses);
    const PartLock lock(Part::kShadow);
    bytes = shadowing->workspaceBytes.at(launch->plan);
  });
  FoothillLaunch real = *launch;
  real.addresses = addresses.data();
  real.workspace = shadow::translate(launch->workspace);
  if (status == FOOTHILL_OK) status = poison(queue, real.workspace, bytes, report);
  return status == FOOTHILL_OK ? inner().run(self, queue, &real, report) : status;
}

FoothillStatus reserveShadowed(void* self, uint64_t bytes, FoothillAddress* address, FoothillReport* report) {
  FoothillAddress real = 0;
  FoothillStatus status = inner().reserve(self, bytes, &real, report);
  if (status != FOOTHILL_OK) return status;
  status = reported(report, [&] { *address = shadow::openForReservation(bytes, real); });
  if (status != FOOTHILL_OK) inner().unreserve(self, real, bytes);
  return status;
}

void unreserveShadowed(void* self, FoothillAddress address, uint64_t bytes) {
  inner().unreserve(self, shadow::close(address), bytes);
}

void unmapShadowed(void* self, FoothillAddress address, uint64_t bytes) {
  inner().unmap(self, shadow::translate(address), bytes);
}

// A block can be poisoned only once it has an address, and keeps its contents from then on.
FoothillStatus mapShadowed(void* self, FoothillAddress address, uint64_t bytes, FoothillPhysical physical,
                           FoothillReport* report) {
  const FoothillAddress real = shadow::translate(address);
  FoothillStatus status = inner().map(self, real, bytes, physical, report);
  if (status != FOOTHILL_OK) return status;
  bool fresh = false;
  status = reported(report, [&] {
    const PartLock lock(Part::kShadow);
    fresh = shadowing->poisoned.insert(physical).second;
  });
  if (fresh) status = poison(nullptr, real, bytes, report);
  if (status != FOOTHILL_OK) inner().unmap(self, real, bytes);
  return status;
}

void releasePhysicalShadowed(void* self, FoothillPhysical physical, uint64_t bytes) {
  {
    const PartLock lock(Part::kShadow);
    shadowing->poisoned.erase(physical);
  }
  inner().releasePhysical(self, physical, bytes);
}

}  // namespace

FoothillBackend withShadowMemory(const FoothillBackend& inner) {
  shadowing = new Shadowing{inner};
  FoothillBackend table = inner;
  table.allocate = allocateShadowed;
  table.release = releaseShadowed;
  table.allocateHost = allocateOwnPages;
  table.releaseHost = releaseOwnPages;
  table.copy = copyShadowed;
  table.fill = fillShadowed;
  table.plan = planShadowed;
  table.releasePlan = releasePlanShadowed;
  table.run = runShadowed;
  if (inner.reserve != nullptr) {
    table.reserve = reserveShadowed;
    table.unreserve = unreserveShadowed;
    table.map = mapShadowed;
    table.unmap = unmapShadowed;
    table.releasePhysical = releasePhysicalShadowed;
  }
  return table;
}

}  // namespace foothill::backends
