#pragma once

#include <cstddef>
#include <cstdint>

// How far ahead the kernels prefetch where the hardware does not. Pointwise rows are told their distance by the
// backend.
namespace foothill::kernels::cpu {

inline constexpr int64_t kCacheLine = 64;

// A reduction's row: the hardware stops at the end of each page.
inline constexpr int64_t kFoldAheadBytes = 2048;
// Each of the few long streams in which a product reads its weights.
inline constexpr int64_t kWeightLinesAhead = 8;
// The jumps to the next columns or rows, in packing a product's operand and in transposing.
inline constexpr int64_t kPackedColumnsAhead = 16;
inline constexpr int64_t kPackedRowsAhead = 16;
inline constexpr int64_t kTransposedColumnsAhead = 16;
// Rows of up to this many bytes that lie far apart.
inline constexpr int64_t kShortRowsAhead = 12;
inline constexpr int64_t kLongestShortRow = 1024;
// Each of the planes that pass into or out of lanes.
inline constexpr int64_t kLaneAheadBytes = 256;
// A scatter's indices and values, while it prefetches its next line.
inline constexpr int64_t kIndicesAhead = 64;

inline void prefetchLine(const std::byte* address) {
  __builtin_prefetch(address);
  asm volatile("");  // g++ deletes a loop or function that does nothing but prefetch
}

inline void prefetchToSecondLevel(const std::byte* address) {
  __builtin_prefetch(address, 0, 2);
  asm volatile("");
}

inline void prefetchToSecondLevel(const std::byte* begin, int64_t bytes) {
  const auto first = -static_cast<int64_t>(reinterpret_cast<uintptr_t>(begin) % kCacheLine);
  for (int64_t offset = first; offset < bytes; offset += kCacheLine) prefetchToSecondLevel(begin + offset);
}

}  // namespace foothill::kernels::cpu
