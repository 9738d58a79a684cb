#pragma once

#include <cstddef>
#include <cstdint>

// Among consecutive BOOLs.
namespace foothill::kernels::cpu {

int64_t countTrue(const std::byte* mask, int64_t count);
// Writes the places of the true ones, and returns how many they are. `count` is at most 2^16.
int64_t findTrue(const std::byte* mask, int64_t count, uint16_t* places);

}  // namespace foothill::kernels::cpu
