#pragma once

#include <acl/acl_rt.h>

#include "runtime/memory/memory.h"

// Reservations and physical memory. A mapping is a Block.
namespace foothill::runtime {

// Refuses if the backend has no virtual memory, which is how clients learn to do without.
uint64_t allocationGranularity(const aclrtPhysicalMemProp& properties);

FoothillAddress reserveAddresses(uint64_t bytes);
void releaseAddresses(FoothillAddress address);
bool isReserved(const Lock& lock, FoothillAddress address);

aclrtDrvMemHandle createPhysical(uint64_t bytes, const aclrtPhysicalMemProp& properties);
void freePhysical(aclrtDrvMemHandle handle);
void mapPhysical(FoothillAddress address, uint64_t bytes, aclrtDrvMemHandle handle);
// Waits for a task that is running in the mapping. One that starts later faults, unless the place is mapped again.
void unmap(FoothillAddress address);
// How many bytes from the address on are mapped without a gap.
uint64_t mappedFrom(const Lock& lock, FoothillAddress address);
// How many bytes can be used from an address in `block` on, adjacent mappings and padding included.
uint64_t roomFrom(const Lock& lock, const Block& block, FoothillAddress address);

}  // namespace foothill::runtime
