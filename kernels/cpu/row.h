#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/cpu/prefetch.h"

namespace foothill::kernels::cpu {

inline constexpr int kMaxRowInputs = 4;

// A run of consecutive elements. `out` may be the very same memory as an input.
struct Row {
  std::byte* out;
  const std::byte* in[kMaxRowInputs];
  int64_t count;
  uint8_t repeated = 0;  // a bit for each input that is one element, used throughout
  uint8_t widened = 0;   // a bit for each repeated input that is F32 where the kernel reads F16 or BF16
  // Write around the cache. The thread must call finishStreaming before another may read the result.
  bool streaming = false;
  bool prefetchesToSecondLevel = false;
  // Each load also prefetches the address this many bytes on. Spread out like that, prefetches never wait for each
  // other.
  int64_t ahead[kMaxRowInputs] = {};
  int64_t outAhead = 0;  // the same for the ends of a streamed row, which fill only part of a line
};

// A loop over whole vectors. runRow fits any row to it, so the rest is compiled once and not for each kernel.
struct Kernel {
  void (*vectors)(const Row&) = nullptr;
  uint8_t lanes = 0;  // a power of two
  uint8_t outSize = 0;
  uint8_t inputCount = 0;
  uint8_t inSizes[kMaxRowInputs] = {};

  explicit operator bool() const { return vectors != nullptr; }
};

void runRaggedRow(const Kernel& kernel, Row& row);

// Touches no byte outside the row. It works in `row` itself: copying a struct that was just filled in would wait for
// every earlier store to finish.
inline void runRow(const Kernel& kernel, Row& row) {
  const auto misalignment = static_cast<int64_t>(reinterpret_cast<uintptr_t>(row.out) % kCacheLine);
  const int64_t partialLine = row.streaming ? row.count * kernel.outSize % kCacheLine : 0;
  if ((misalignment | partialLine | (row.count & (kernel.lanes - 1))) == 0) {
    kernel.vectors(row);
  } else {
    runRaggedRow(kernel, row);
  }
}

inline void runRow(const Kernel& kernel, Row&& row) { runRow(kernel, row); }

void finishStreaming();

}  // namespace foothill::kernels::cpu
