#include "kernels/cpu/row.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstring>

namespace foothill::kernels::cpu {
namespace {

// Holds a kernel's lanes of any operand, and a cache line of its output.
constexpr size_t kEdgeBytes = 256;
// A shorter row loses more by peeling a head than it gains from aligned stores.
constexpr int64_t kAlignFromBytes = 2048;
constexpr int64_t kStreamFromBytes = 512;

bool isRepeated(const Row& row, int input) { return (row.repeated >> input & 1) != 0; }

Row partOf(const Kernel& kernel, const Row& row, int64_t first, int64_t count) {
  Row part = row;
  part.out += first * kernel.outSize;
  part.count = count;
  part.streaming = false;
  for (int input = 0; input < kernel.inputCount; ++input) {
    if (!isRepeated(row, input)) part.in[input] += first * kernel.inSizes[input];
  }
  return part;
}

// Computes whole vectors that cover the edge and lie inside the row, and keeps only the edge.
void runEdge(const Kernel& kernel, const Row& row, int64_t first, int64_t count) {
  if (count == 0) return;
  const int64_t covered = (count + kernel.lanes - 1) & -int64_t{kernel.lanes};
  const int64_t start = std::min(first, row.count - covered);
  alignas(kCacheLine) std::byte result[kEdgeBytes];
  Row window = partOf(kernel, row, start, covered);
  window.out = result;
  kernel.vectors(window);
  std::memcpy(row.out + first * kernel.outSize, result + (first - start) * kernel.outSize,
              static_cast<size_t>(count * kernel.outSize));
}

void runShorterThanVector(const Kernel& kernel, const Row& row) {
  alignas(kCacheLine) std::byte padded[kMaxRowInputs][kEdgeBytes];
  alignas(kCacheLine) std::byte result[kEdgeBytes];
  Row whole = partOf(kernel, row, 0, kernel.lanes);
  whole.out = result;
  for (int input = 0; input < kernel.inputCount; ++input) {
    if (isRepeated(row, input)) continue;
    std::memset(padded[input], 0, size_t{kernel.lanes} * kernel.inSizes[input]);
    std::memcpy(padded[input], row.in[input], static_cast<size_t>(row.count * kernel.inSizes[input]));
    whole.in[input] = padded[input];
  }
  kernel.vectors(whole);
  std::memcpy(row.out, result, static_cast<size_t>(row.count * kernel.outSize));
}

}  // namespace

void runRaggedRow(const Kernel& kernel, const Row& row) {
  if (row.count < kernel.lanes) return runShorterThanVector(kernel, row);

  const int sizeShift = __builtin_ctz(kernel.outSize);
  const auto gap = static_cast<int64_t>(-reinterpret_cast<uintptr_t>(row.out) % kCacheLine);
  const bool aligns = (gap & (kernel.outSize - 1)) == 0 &&
                      row.count << sizeShift >= (row.streaming ? kStreamFromBytes : kAlignFromBytes);
  const bool streams = aligns && row.streaming;
  const int64_t head = aligns ? gap >> sizeShift : 0;
  // Streamed and ordinary stores must not share a line.
  const int64_t step = std::max<int64_t>(kernel.lanes, streams ? kCacheLine >> sizeShift : 1);

  Row body = partOf(kernel, row, head, (row.count - head) & -step);
  body.streaming = streams;
  // The tail goes first: after the body, its loads would wait for stores to the same memory.
  runEdge(kernel, row, head + body.count, row.count - head - body.count);
  runEdge(kernel, row, 0, head);
  kernel.vectors(body);
}

void finishStreaming() { hwy::FlushStream(); }

}  // namespace foothill::kernels::cpu
