#include "runtime/memory/registered_memory.h"

#include "backends/select.h"
#include "runtime/state/state.h"

namespace foothill::runtime {

void registerHostMemory(FoothillAddress address, uint64_t bytes, bool mapped) {
  if (bytes == 0 || bytes > UINT64_MAX - address) {
    fail(ACL_ERROR_INVALID_PARAM, "size is {}, but must be above 0 and end within the address space", bytes);
  }
  const Lock lock;
  if (mapped && !backends::computesInHostMemory()) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the backend {} cannot reach host memory", backends::active().name);
  }
  if (const Block* block = blockAt(lock, address); block != nullptr && !block->onHost) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "ptr is {}, which is device memory, but must be the host's", asPointer(address));
  }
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
