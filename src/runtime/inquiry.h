#pragma once

#include "runtime/memory/memory.h"
#include "runtime/state/observer.h"

// The one header of the runtime that checking mode includes: what an observer is told, and what it may ask.
namespace foothill::runtime::inquiry {

// The runtime function that this thread is in.
const char* currentCall();

// Whether the address is one that checking mode handed out, lately or still, or lies just beside one.
bool isShadow(FoothillAddress address);
// Lets the host use the page at such an address, full of poison, in place of the memory that it cannot reach.
bool substitutePoisonedPage(FoothillAddress address);
bool isReserved(const Lock& lock, FoothillAddress address);
// How many bytes from the address on are mapped without a gap.
uint64_t mappedFrom(const Lock& lock, FoothillAddress address);
// Whether all these bytes of the host's were registered for operators to use.
bool isSharedWithDevice(const Lock& lock, FoothillAddress address, uint64_t bytes);
bool arePeers(const Lock& lock, int32_t device, int32_t other);

// Describes, for each stream that has one, the fault that no synchronise has returned.
std::vector<std::pair<int32_t, std::string>> uncollectedFaults(const Lock& lock);
// Lets through the streams that wait for a mark which will never be reached.
void giveUpOn(const Lock& lock, Mark& mark);

}  // namespace foothill::runtime::inquiry
