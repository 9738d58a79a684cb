#pragma once

#include <cstdint>

namespace foothill::backends::cpu {

// With fewer filters in a group, packing the patches costs more than it saves. This decides the order of summing.
inline constexpr int64_t kPackedFromFilters = 4;
// An image with fewer results would leave much of its last panel empty, so the batch shares its panels.
inline constexpr int64_t kOwnPanelsFromResults = 512;
// Without packing, a task has about this many results, so that its rows of the image stay in the cache.
inline constexpr int64_t kFilteredResults = 4096;

}  // namespace foothill::backends::cpu
