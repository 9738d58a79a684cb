#include "backends/check/backend.h"

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <vector>

#include "backends/check/shadow.h"
#include "backends/host_memory.h"
#include "backends/report.h"
#include "graph/values.h"

namespace foothill::backends {
namespace {

constexpr uint64_t kLeastWorkspace = 512;
// A program may allocate the whole device and touch little of it.
constexpr uint64_t kMostPoisoned = uint64_t{1} << 30;

// The wrapper keeps the inner table's `self`, so that whatever it does not change needs no forwarding.
struct Shadowing {
  FoothillBackend inner;
  std::mutex mutex;
  std::map<const FoothillPlan*, uint64_t> workspaceBytes;
  std::set<FoothillPhysical> poisoned;
};
Shadowing* shadowing = nullptr;

const FoothillBackend& inner() { return shadowing->inner; }

FoothillStatus poison(FoothillQueue queue, FoothillAddress innerAddress, uint64_t bytes, FoothillReport* report) {
  return inner().fill(inner().self, queue, innerAddress, kPoisonByte, std::min(bytes, kMostPoisoned), report);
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
  if (status == FOOTHILL_OK) status = reported(report, [&] { *address = shadow::open(bytes, 0, real); });
  if (status != FOOTHILL_OK) inner().release(self, device, real, bytes);
  return status;
}

void releaseShadowed(void* self, int32_t device, FoothillAddress address, uint64_t bytes) {
  inner().release(self, device, shadow::close(address), bytes);
}

FoothillStatus allocateOwnPages(void* /*self*/, uint64_t bytes, void** pointer, FoothillReport* report) {
  return reported(report, [&] {
    const FoothillAddress address = shadow::open(bytes, bytes >= kHugePage ? kHugePage : 0, 0);
    *pointer = std::bit_cast<void*>(address);
    if (mmap(*pointer, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED) {
      shadow::close(address);
      fail(FOOTHILL_OUT_OF_MEMORY, "the system would not allocate {} bytes", bytes);
    }
    // Protecting small pages one by one takes as long as copying them.
    madvise(*pointer, bytes, MADV_HUGEPAGE);
    std::memset(*pointer, kPoisonByte, std::min(bytes, kMostPoisoned));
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
  const std::lock_guard lock(shadowing->mutex);
  shadowing->workspaceBytes.erase(plan);
}

FoothillStatus planShadowed(void* self, const FoothillGraph* graph, const FoothillAddress* addresses,
                            FoothillPlan* plan, uint64_t* workspaceBytes, FoothillReport* report) {
  FoothillStatus status = inner().plan(self, graph, translated(*graph, addresses).data(), plan, workspaceBytes, report);
  if (status != FOOTHILL_OK) return status;
  *workspaceBytes = std::max(*workspaceBytes, kLeastWorkspace);
  status = reported(report, [&] {
    const std::lock_guard lock(shadowing->mutex);
    shadowing->workspaceBytes[plan] = *workspaceBytes;
  });
  if (status != FOOTHILL_OK) releasePlanShadowed(self, plan);
  return status;
}

FoothillStatus runShadowed(void* self, FoothillQueue queue, const FoothillLaunch* launch, FoothillReport* report) {
  const auto addresses = translated(*launch->graph, launch->addresses);
  FoothillLaunch real = *launch;
  real.addresses = addresses.data();
  real.workspace = shadow::translate(launch->workspace);
  std::unique_lock lock(shadowing->mutex);
  const uint64_t bytes = shadowing->workspaceBytes.find(launch->plan)->second;
  lock.unlock();
  const FoothillStatus status = poison(queue, real.workspace, bytes, report);
  return status == FOOTHILL_OK ? inner().run(self, queue, &real, report) : status;
}

FoothillStatus reserveShadowed(void* self, uint64_t bytes, FoothillAddress* address, FoothillReport* report) {
  FoothillAddress real = 0;
  FoothillStatus status = inner().reserve(self, bytes, &real, report);
  if (status != FOOTHILL_OK) return status;
  status = reported(report, [&] { *address = shadow::open(bytes, kHugePage, real); });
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
    const std::lock_guard lock(shadowing->mutex);
    fresh = shadowing->poisoned.insert(physical).second;
  });
  if (fresh) status = poison(nullptr, real, bytes, report);
  if (status != FOOTHILL_OK) inner().unmap(self, real, bytes);
  return status;
}

void releasePhysicalShadowed(void* self, FoothillPhysical physical, uint64_t bytes) {
  std::unique_lock lock(shadowing->mutex);
  shadowing->poisoned.erase(physical);
  lock.unlock();
  inner().releasePhysical(self, physical, bytes);
}

}  // namespace

FoothillBackend withShadowMemory(const FoothillBackend& inner) {
  shadowing = new Shadowing{inner};
  shadow::start();
  constexpr auto kUnlock = [] { shadowing->mutex.unlock(); };
  pthread_atfork([] { shadowing->mutex.lock(); }, kUnlock, kUnlock);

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
