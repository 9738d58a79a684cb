#pragma once

#include <foothill/backend.h>

#include <bit>
#include <cstddef>

namespace foothill::backends {

inline constexpr uint64_t kHugePage = uint64_t{2} << 20;

// A table whose device memory is ordinary memory of this process. The caller adds `plan` and `run`.
FoothillBackend hostMemoryBackend(const char* name);

// Only for backends built on hostMemoryBackend.
inline std::byte* hostPointer(FoothillAddress address) { return std::bit_cast<std::byte*>(address); }

}  // namespace foothill::backends
