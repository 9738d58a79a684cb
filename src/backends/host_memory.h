#pragma once

#include <foothill/backend.h>

#include <bit>
#include <cstddef>

#include "backends/range_pool.h"

namespace foothill::backends {

// A table whose device memory is memory of this process, aligned to 512 bytes. The caller adds `plan` and `run`.
FoothillBackend hostMemoryBackend(const char* name);

// True if all that the launch does is to zero a large tensor, and that has been done without giving it pages.
bool ranWithoutPages(const FoothillLaunch& launch);

// Only for backends built on hostMemoryBackend.
inline std::byte* hostPointer(FoothillAddress address) { return std::bit_cast<std::byte*>(address); }

}  // namespace foothill::backends
