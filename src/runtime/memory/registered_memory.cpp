#include "runtime/memory/registered_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include "backends/select.h"
#include "runtime/memory/virtual_memory.h"
#include "runtime/state/lookup.h"
#include "runtime/state/state.h"

namespace foothill::runtime {
namespace {

// Copies and operators trust a registration, so it must not reach past the memory that it begins in.
void requireHostRange(const Lock& lock, FoothillAddress address, uint64_t bytes) {
  const uint64_t intoPage = address % getpagesize();
  if (intoPage != 0) refuseOnChip(ACL_ERROR_RT_PARAM_INVALID, "ptr is {}, but must begin a page", asPointer(address));
  const Block* block = blockAt(lock, address);
  if (block != nullptr && !block->onHost) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "ptr is {}, which is device memory, but must be the host's", asPointer(address));
  }
  if (block != nullptr) {
    const uint64_t room = roomFrom(lock, *block, address);
    if (bytes <= room) return;
    fail(ACL_ERROR_RT_PARAM_INVALID, "size is {}, but the allocation ends {} bytes after ptr", bytes, room);
  }
  // msync does nothing here but fail where a page is not mapped.
  const Block* next = blockFrom(lock, address);
  if ((next != nullptr && next->address - address < bytes) ||
      msync(std::bit_cast<void*>(address - intoPage), intoPage + bytes, MS_ASYNC) != 0) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "size is {}, but the memory at ptr, {}, ends before that", bytes,
         asPointer(address));
  }
}

}  // namespace

void registerHostMemory(FoothillAddress address, uint64_t bytes, bool mapped) {
  if (bytes == 0 || bytes > UINT64_MAX - address) {
    fail(ACL_ERROR_INVALID_PARAM, "size is {}, but must be above 0 and end within the address space", bytes);
  }
  const Lock lock;
  if (mapped && !backends::computesInHostMemory()) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the backend {} cannot reach host memory", backends::active().name);
  }
  requireHostRange(lock, address, bytes);
  auto& table = lock.state().registrations;
  if (entryAt(table, address) != table.end() || table.lower_bound(address) != table.lower_bound(address + bytes)) {
    fail(ACL_ERROR_HOST_MEMORY_ALREADY_REGISTERED, "ptr is {}, but some of its {} bytes are registered already",
         asPointer(address), bytes);
  }
  table.emplace(address, State::Registration{bytes, mapped});
}

void unregisterHostMemory(FoothillAddress address) {
  const Lock lock;
  if (lock.state().registrations.erase(address) == 0) {
    fail(ACL_ERROR_HOST_MEMORY_NOT_REGISTERED, "ptr is {}, but must be an address that aclrtHostRegister was given",
         asPointer(address));
  }
}

FoothillAddress deviceAddressOf(FoothillAddress host) {
  const Lock lock;
  if (registrationOf(lock, host, 1) != Registered::kMapped) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "pHost is {}, but must have been registered as mapped", asPointer(host));
  }
  return host;
}

Registered registrationOf(const Lock& lock, FoothillAddress address, uint64_t bytes) {
  auto& table = lock.state().registrations;
  const auto entry = entryAt(table, address);
  if (entry == table.end() || bytes > entry->first + entry->second.bytes - address) return Registered::kNo;
  return entry->second.mapped ? Registered::kMapped : Registered::kPinned;
}

}  // namespace foothill::runtime
