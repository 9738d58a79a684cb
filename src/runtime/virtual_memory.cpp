#include "runtime/virtual_memory.h"

#include <map>

#include "backends/select.h"
#include "base/immortal.h"
#include "runtime/context.h"
#include "runtime/device.h"
#include "runtime/lookup.h"

namespace foothill::runtime {
namespace {

struct Reservation {
  FoothillAddress address;
  uint64_t bytes;
  std::shared_ptr<void> lease;
};
struct ReservationTable : std::map<FoothillAddress, Reservation> {};

struct Physical {
  int32_t device;
  uint64_t bytes;
  FoothillPhysical block;
  std::shared_ptr<void> lease;
};
constinit HandleTable<Physical, 17> physicals;

const FoothillBackend* virtualBackend() {
  const FoothillBackend& backend = backends::active();
  if (backend.reserve == nullptr) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the backend {} has no virtual memory", backend.name);
  }
  return &backend;
}

void requireContext() {
  Lock lock;
  currentContext(lock);
}

uint64_t wholeGranules(uint64_t bytes) {
  if (bytes == 0 || bytes > UINT64_MAX - kHugePageBytes) {
    fail(ACL_ERROR_INVALID_PARAM, "size is {}, but must be above 0 and fit in 64 bits when rounded up to 2 MiB", bytes);
  }
  return (bytes + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
}

void requireProperties(const aclrtPhysicalMemProp& properties) {
  const auto requireField = [](const char* field, int value, int wanted, const char* wantedName) {
    if (value != wanted) fail(ACL_ERROR_INVALID_PARAM, "prop->{} is {}, but must be {}", field, value, wantedName);
  };
  requireField("handleType", properties.handleType, ACL_MEM_HANDLE_TYPE_NONE, "ACL_MEM_HANDLE_TYPE_NONE");
  requireField("allocationType", properties.allocationType, ACL_MEM_ALLOCATION_TYPE_PINNED,
               "ACL_MEM_ALLOCATION_TYPE_PINNED");
  requireField("location.type", properties.location.type, ACL_MEM_LOCATION_TYPE_DEVICE, "ACL_MEM_LOCATION_TYPE_DEVICE");
  requireDevice("prop->location.id", static_cast<int32_t>(properties.location.id));
}

const Reservation* reservationAt(FoothillAddress address) {
  const auto& table = immortal<ReservationTable>();
  const auto after = table.upper_bound(address);
  if (after == table.begin()) return nullptr;
  const Reservation& reservation = std::prev(after)->second;
  return address - reservation.address < reservation.bytes ? &reservation : nullptr;
}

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
  requireProperties(properties);
  return kHugePageBytes;
}

FoothillAddress reserveAddresses(uint64_t bytes) {
  const uint64_t rounded = wholeGranules(bytes);
  requireContext();
  const FoothillBackend* backend = virtualBackend();
  FoothillAddress address = 0;
  backends::Report report;
  requireBackendOk(backend->reserve(backend->self, rounded, &address, &report), report);
  Reservation reservation{address, rounded, leaseOf([=] { backend->unreserve(backend->self, address, rounded); })};
  const Lock lock;
  immortal<ReservationTable>().emplace(address, std::move(reservation));
  return address;
}

void releaseAddresses(FoothillAddress address) {
  const Lock lock;
  const Reservation* reservation = reservationAt(address);
  if (reservation == nullptr || reservation->address != address) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "virPtr is {}, but must be a live address from aclrtReserveMemAddress",
         asPointer(address));
  }
  requireUnmapped(lock, address, reservation->bytes);
  immortal<ReservationTable>().erase(address);
}

bool isReserved(const Lock& /*lock*/, FoothillAddress address) { return reservationAt(address) != nullptr; }

aclrtDrvMemHandle createPhysical(uint64_t bytes, const aclrtPhysicalMemProp& properties) {
  const uint64_t rounded = wholeGranules(bytes);
  requireProperties(properties);
  requireContext();
  const FoothillBackend* backend = virtualBackend();
  const auto device = static_cast<int32_t>(properties.location.id);
  FoothillPhysical block = 0;
  backends::Report report;
  requireBackendOk(backend->createPhysical(backend->self, backendDevice(device), rounded, &block, &report), report);
  const auto lease = leaseOf([=] { backend->releasePhysical(backend->self, block, rounded); });
  return physicals.create(Physical{device, rounded, block, lease}).open();
}

void freePhysical(aclrtDrvMemHandle handle) { findLive(physicals, "physical memory", "handle", handle).close(); }

void mapPhysical(FoothillAddress address, uint64_t bytes, aclrtDrvMemHandle handle) {
  const auto physical = findLive(physicals, "physical memory", "handle", handle);
  if (bytes != physical->bytes) {
    fail(bytes == 0 ? ACL_ERROR_INVALID_PARAM : ACL_ERROR_RT_PARAM_INVALID,
         "size is {}, but must be {}: the whole handle, in multiples of 2 MiB", bytes, physical->bytes);
  }
  Lock lock;
  currentContext(lock);
  const Reservation* reservation = reservationAt(address);
  if (reservation == nullptr || address % kHugePageBytes != 0 ||
      bytes > reservation->address + reservation->bytes - address) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "virPtr is {}, but must be a multiple of 2 MiB with {} reserved bytes from there",
         asPointer(address), bytes);
  }
  requireUnmapped(lock, address, bytes);
  const FoothillBackend* backend = virtualBackend();
  backends::Report report;
  requireBackendOk(backend->map(backend->self, address, bytes, physical->block, &report), report);
  addBlock(lock, {Block::Kind::kMapping, physical->device, address, bytes, bytes,
                  leaseOf([=, keptAlive = physical->lease] { backend->unmap(backend->self, address, bytes); })});
}

}  // namespace foothill::runtime
