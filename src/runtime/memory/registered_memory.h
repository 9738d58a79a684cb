#pragma once

#include "runtime/memory/memory.h"

// Host memory that the program has registered. Streams copy it in the background, as they do pinned memory.
namespace foothill::runtime {

// Operators may use mapped memory too, at its own address.
enum class Registered { kNo, kPinned, kMapped };

void registerHostMemory(FoothillAddress address, uint64_t bytes, bool mapped);
void unregisterHostMemory(FoothillAddress address);
FoothillAddress deviceAddressOf(FoothillAddress host);

Registered registrationOf(const Lock& lock, FoothillAddress address, uint64_t bytes);

}  // namespace foothill::runtime
