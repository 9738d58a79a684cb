#include "runtime/memory/virtual_memory.h"

#include "backends/select.h"
#include "backends/shadow/ranges.h"
#include "runtime/device/device.h"
#include "runtime/state/fault.h"
#include "runtime/state/lookup.h"
#include "runtime/state/state.h"

namespace foothill::runtime {
namespace {

struct Physical {
  int32_t device;
  bool onHost;
  uint64_t bytes;
  FoothillPhysical block;
  std::shared_ptr<void> lease;
};
constinit HandleTable<Physical, 17> physicals;

const FoothillBackend* virtualBackend() {
  deviceCount();
  const FoothillBackend& backend = backends::active();
  if (backend.reserve == nullptr) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the backend {} has no virtual memory", backend.name);
  }
  return &backend;
}

uint64_t wholeGranules(uint64_t bytes) {
  if (bytes == 0 || bytes > UINT64_MAX - kHugePageBytes) {
    fail(ACL_ERROR_INVALID_PARAM, "size is {}, but must be above 0 and fit in 64 bits when rounded up to 2 MiB", bytes);
  }
  return (bytes + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
}

void requireField(const char* field, int value, bool valid, const char* wanted) {
  if (!valid) fail(ACL_ERROR_INVALID_PARAM, "prop->{} is {}, but must be {}", field, value, wanted);
}

// Returns whether the memory is to be the host's.
bool requirePlace(const aclrtPhysicalMemProp& properties) {
  const aclrtMemLocationType type = properties.location.type;
  const bool onHost = type == ACL_MEM_LOCATION_TYPE_HOST || type == ACL_MEM_LOCATION_TYPE_HOST_NUMA;
  requireField("location.type", type, onHost || type == ACL_MEM_LOCATION_TYPE_DEVICE,
               "ACL_MEM_LOCATION_TYPE_DEVICE, _HOST or _HOST_NUMA");
  if (!onHost) requireDevice("prop->location.id", static_cast<int32_t>(properties.location.id));
  if (onHost && !backends::computesInHostMemory()) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the backend {} cannot map host memory", backends::active().name);
  }
  const aclrtMemAttr attr = properties.memAttr;
  if (attr <= ACL_HBM_MEM || attr > ACL_MEM_P2P_HUGE1G || (!onHost && isDdr(attr))) {
    refuseOnChip(ACL_ERROR_INVALID_PARAM,
                 "prop->memAttr is {}, but must name a size of page, as ACL_HBM_MEM_HUGE does{}",
                 static_cast<int>(attr), onHost ? "" : ", and no DDR memory");
  }
  return onHost;
}

// Adds a mapping to the runs of adjacent ones. `entry` is a spare node, so that this cannot fail.
using RunTable = decltype(State::mappedRuns);
void joinRun(RunTable& runs, FoothillAddress begin, FoothillAddress end, RunTable::node_type entry) {
  if (const auto next = runs.extract(end)) end = next.mapped();
  if (const auto after = runs.lower_bound(begin); after != runs.begin() && std::prev(after)->second == begin) {
    std::prev(after)->second = end;
    return;
  }
  entry.key() = begin;
  entry.mapped() = end;
  runs.insert(std::move(entry));
}

void splitRun(RunTable& runs, FoothillAddress begin, FoothillAddress end, RunTable::node_type entry) {
  const auto run = std::prev(runs.upper_bound(begin));
  entry.key() = end;
  entry.mapped() = std::exchange(run->second, begin);
  if (run->first == begin) runs.erase(run);
  if (entry.mapped() > end) runs.insert(std::move(entry));
}

RunTable::node_type spareRun() { return RunTable{{0, 0}}.extract(0); }

void requireUnmapped(const Lock& lock, FoothillAddress address, uint64_t bytes) {
  const Block* mapped = blockAt(lock, address);
  if (mapped == nullptr) mapped = blockFrom(lock, address);
  if (mapped != nullptr && mapped->address < address + bytes) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "virPtr is {}, but its {} bytes hold a mapping at {}; aclrtUnmapMem comes first",
         asPointer(address), bytes, asPointer(mapped->address));
  }
}

}  // namespace

uint64_t allocationGranularity(const aclrtPhysicalMemProp& properties) {
  virtualBackend();
  requirePlace(properties);
  return kHugePageBytes;
}

FoothillAddress reserveAddresses(uint64_t bytes) {
  const uint64_t rounded = wholeGranules(bytes);
  const FoothillBackend* backend = virtualBackend();
  FoothillAddress address = 0;
  backends::Report report;
  requireBackendOk(backend->reserve(backend->self, rounded, &address, &report), report);
  State::Reservation reservation{rounded, leaseOf([=] { backend->unreserve(backend->self, address, rounded); })};
  const Lock lock;
  lock.state().reservations.emplace(address, std::move(reservation));
  return address;
}

void releaseAddresses(FoothillAddress address) {
  const Lock lock;
  auto& reservations = lock.state().reservations;
  const auto reservation = reservations.find(address);
  if (reservation == reservations.end()) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "virPtr is {}, but must be a live address from aclrtReserveMemAddress",
         asPointer(address));
  }
  requireUnmapped(lock, address, reservation->second.bytes);
  reservations.erase(reservation);
}

bool isReserved(const Lock& lock, FoothillAddress address) {
  return entryAt(lock.state().reservations, address) != lock.state().reservations.end();
}

aclrtDrvMemHandle createPhysical(uint64_t bytes, const aclrtPhysicalMemProp& properties) {
  const uint64_t rounded = wholeGranules(bytes);
  requireField("handleType", properties.handleType, properties.handleType == ACL_MEM_HANDLE_TYPE_NONE,
               "ACL_MEM_HANDLE_TYPE_NONE");
  requireField("allocationType", properties.allocationType, properties.allocationType == ACL_MEM_ALLOCATION_TYPE_PINNED,
               "ACL_MEM_ALLOCATION_TYPE_PINNED");
  const bool onHost = requirePlace(properties);
  const FoothillBackend* backend = virtualBackend();
  const int32_t device = onHost ? 0 : static_cast<int32_t>(properties.location.id);
  requireRoomOn(device, rounded);
  FoothillPhysical block = 0;
  backends::Report report;
  requireBackendOk(backend->createPhysical(backend->self, backendDevice(device), rounded, &block, &report), report);
  const auto lease = leaseOf([=] { backend->releasePhysical(backend->self, block, rounded); });
  return physicals.create(Physical{device, onHost, rounded, block, lease}).open();
}

void freePhysical(aclrtDrvMemHandle handle) { findLive(physicals, "physical memory", "handle", handle).close(); }

void mapPhysical(FoothillAddress address, uint64_t bytes, aclrtDrvMemHandle handle) {
  const auto physical = findLive(physicals, "physical memory", "handle", handle);
  if (bytes != physical->bytes) {
    fail(bytes == 0 ? ACL_ERROR_INVALID_PARAM : ACL_ERROR_RT_PARAM_INVALID,
         "size is {}, but must be {}: the whole handle, in multiples of 2 MiB", bytes, physical->bytes);
  }
  Lock lock;
  const auto reservation = entryAt(lock.state().reservations, address);
  if (reservation == lock.state().reservations.end() || address % kHugePageBytes != 0 ||
      bytes > reservation->first + reservation->second.bytes - address) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "virPtr is {}, but must be a multiple of 2 MiB with {} reserved bytes from there",
         asPointer(address), bytes);
  }
  requireUnmapped(lock, address, bytes);
  const FoothillBackend* backend = virtualBackend();
  RunTable::node_type run = spareRun();
  backends::Report report;
  requireBackendOk(backend->map(backend->self, address, bytes, physical->block, &report), report);
  auto lease = leaseOf([=, onHost = physical->onHost, keptAlive = physical->lease] {
    if (onHost) backends::shadow::closeToHost(address, bytes);
    backend->unmap(backend->self, address, bytes);
  });
  if (physical->onHost && !backends::shadow::openToHost(address, bytes)) {
    fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "the system would not map {} bytes for the host", bytes);
  }
  addBlock(lock, {Block::Kind::kMapping, physical->device, address, bytes, bytes, std::move(lease), physical->onHost});
  joinRun(lock.state().mappedRuns, address, address + bytes, std::move(run));
}

void unmap(FoothillAddress address) {
  requireGiven("virPtr", asPointer(address));
  Lock lock;
  RunTable::node_type run = spareRun();
  const Block* block = blockAt(lock, address);
  const uint64_t bytes = block != nullptr ? block->bytes : 0;
  // Dropped under the lock: the mapping must be gone before another thread can map its addresses again.
  const std::shared_ptr<void> lease = removeBlock(lock, Block::Kind::kMapping, "virPtr", address);
  splitRun(lock.state().mappedRuns, address, address + bytes, std::move(run));
  lock.waitUntil([&] { return lease.use_count() == 1; });
}

uint64_t mappedFrom(const Lock& lock, FoothillAddress address) {
  const RunTable& runs = lock.state().mappedRuns;
  const auto after = runs.upper_bound(address);
  return after != runs.begin() && std::prev(after)->second > address ? std::prev(after)->second - address : 0;
}

uint64_t roomFrom(const Lock& lock, const Block& block, FoothillAddress address) {
  return block.kind == Block::Kind::kMapping ? mappedFrom(lock, address) : block.address + block.paddedBytes - address;
}

}  // namespace foothill::runtime
