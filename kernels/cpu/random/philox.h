#pragma once

#include <cstddef>
#include <cstdint>

namespace foothill::kernels::cpu {

inline constexpr int64_t kPhiloxBatch = 128;

// Writes elements `begin` to `end` of the RandomBits node to their places in `words`. `begin` is a multiple of a batch.
void philox(std::byte* words, int64_t begin, int64_t end, uint64_t seed, uint64_t offset);
// Writes bits `begin` to `end` of the RandomMask node at the start of `mask`. Both are multiples of a batch.
void philoxMask(std::byte* mask, int64_t begin, int64_t end, uint64_t seed, uint64_t offset, int32_t limit);

}  // namespace foothill::kernels::cpu
