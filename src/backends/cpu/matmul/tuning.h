#pragma once

#include <cstdint>

#include "kernels/cpu/matmul/tiles.h"

// The blocks of a product. Those that cut the depth decide the order of summing, so they are the same everywhere.
namespace foothill::backends::cpu {

// Up to this many rows, reading the weights where they lie beats packing them.
inline constexpr int64_t kFewRows = 8;
// What few rows keep in the first-level cache: their own elements, and their sums.
inline constexpr int64_t kFewRowsElements = 4096;
inline constexpr int64_t kFewRowsSums = 2048;

// A tile's rows of this depth take a quarter of the smallest first-level cache.
inline constexpr int64_t kPackedDepth = 320;
// The left side is converted this many rows at a time.
inline constexpr int64_t kWidenedRows = 8 * kernels::cpu::kTileRows;
// Packing a block again for this many rows costs under 1% of their time.
inline constexpr int64_t kMostRowsOfTask = 16 * kWidenedRows;

// This many multiply-adds in a tile take as long as moving a byte.
inline constexpr int64_t kMultiplyAddsPerByte = 2;

// The floats in a packed block, which takes half of the second-level cache.
int64_t packedBlockElements();

}  // namespace foothill::backends::cpu
