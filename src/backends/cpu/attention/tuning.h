#pragma once

#include <cstdint>

#include "kernels/cpu/matmul/tiles.h"

namespace foothill::backends::cpu {

// Packing the keys and values again for this many queries costs about 3% of their time.
inline constexpr int64_t kQueriesOfTask = 32 * kernels::cpu::kTileRows;
// A block of keys and their values has about this many elements, so it fits half of the smallest second-level cache.
// It decides the order of summing, so it is the same everywhere.
inline constexpr int64_t kKeyBlockElements = 32 << 10;
inline constexpr int64_t kMostKeysOfBlock = 256;

}  // namespace foothill::backends::cpu
