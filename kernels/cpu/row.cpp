#include "kernels/cpu/row.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace foothill::kernels::cpu {
namespace {

// Holds a kernel's lanes of any operand, and a cache line of its output.
constexpr size_t kEdgeBytes = 256;
// A shorter row loses more by peeling a head than it gains from aligned stores.
constexpr int64_t kAlignFromBytes = 2048;
constexpr int64_t kStreamFromBytes = 512;

bool isRepeated(const Row& row, int input) { return (row.repeated >> input & 1) != 0; }

// Runs the kernel on parts of a row, by pointing the row at each in turn.
class RowParts {
 public:
  RowParts(const Kernel& kernel, Row& row) : kernel_(kernel), row_(row), out_(row.out), count_(row.count) {
    inPlace_ = std::find(row.in, row.in + kernel.inputCount, row.out) != row.in + kernel.inputCount;
  }

  bool isInPlace() const { return inPlace_; }

  void runVectors(int64_t first, int64_t count, bool streaming) {
    run(first, count, out_ + first * kernel_.outSize, streaming);
  }

  // Computes whole vectors that cover the edge and lie inside the row. They may be written whole unless their other
  // elements are streamed or read later.
  void runEdge(int64_t first, int64_t count, bool besideStreaming) {
    const int64_t covered = (count + kernel_.lanes - 1) & -int64_t{kernel_.lanes};
    const int64_t start = std::min(first, count_ - covered);
    if (!inPlace_ && !besideStreaming) return runVectors(start, covered, false);
    alignas(kCacheLine) std::byte result[kEdgeBytes];
    run(start, covered, result, false);
    std::memcpy(out_ + first * kernel_.outSize, result + (first - start) * kernel_.outSize,
                static_cast<size_t>(count * kernel_.outSize));
  }

 private:
  void run(int64_t first, int64_t count, std::byte* out, bool streaming) {
    for (int input = 0; input < kernel_.inputCount; ++input) {
      if (!isRepeated(row_, input)) row_.in[input] += (first - at_) * kernel_.inSizes[input];
    }
    at_ = first;
    row_.out = out;
    row_.count = count;
    row_.streaming = streaming;
    kernel_.vectors(row_);
  }

  const Kernel& kernel_;
  Row& row_;
  std::byte* out_;
  int64_t count_;
  int64_t at_ = 0;
  bool inPlace_;
};

// The loop prefetches a line for each line's worth of elements, and a ragged row touches one more.
void prefetchEnds(const Kernel& kernel, const Row& row) {
  for (int input = 0; input < kernel.inputCount; ++input) {
    const int64_t bytes = row.count * kernel.inSizes[input];
    if (bytes < kAlignFromBytes) prefetchLine(row.in[input] + row.ahead[input] + bytes - 1);
  }
  prefetchLine(row.out + row.outAhead);
  prefetchLine(row.out + row.outAhead + (row.count - 1) * kernel.outSize);
}

void runShorterThanVector(const Kernel& kernel, Row& row) {
  alignas(kCacheLine) std::byte padded[kMaxRowInputs][kEdgeBytes];
  alignas(kCacheLine) std::byte result[kEdgeBytes];
  std::byte* const out = std::exchange(row.out, result);
  const auto count = static_cast<size_t>(std::exchange(row.count, kernel.lanes));
  row.streaming = false;
  for (int input = 0; input < kernel.inputCount; ++input) {
    if (isRepeated(row, input)) continue;
    std::memset(padded[input], 0, size_t{kernel.lanes} * kernel.inSizes[input]);
    std::memcpy(padded[input], row.in[input], count * kernel.inSizes[input]);
    row.in[input] = padded[input];
  }
  kernel.vectors(row);
  std::memcpy(out, result, count * kernel.outSize);
}

}  // namespace

void runRaggedRow(const Kernel& kernel, Row& row) {
  prefetchEnds(kernel, row);
  if (row.count < kernel.lanes) return runShorterThanVector(kernel, row);

  const int sizeShift = __builtin_ctz(kernel.outSize);
  const auto gap = static_cast<int64_t>(-reinterpret_cast<uintptr_t>(row.out) % kCacheLine);
  const bool aligns = (gap & (kernel.outSize - 1)) == 0 &&
                      row.count << sizeShift >= (row.streaming ? kStreamFromBytes : kAlignFromBytes);
  const bool streams = aligns && row.streaming;
  const int64_t head = aligns ? gap >> sizeShift : 0;
  // Streamed and ordinary stores must not share a line.
  const int64_t step = std::max<int64_t>(kernel.lanes, streams ? kCacheLine >> sizeShift : 1);

  const int64_t body = (row.count - head) & -step;
  const int64_t tail = row.count - head - body;

  RowParts parts(kernel, row);
  // After the body, the loads of an in-place tail wait for its stores. Before it, those of a long row miss the cache.
  const bool tailFirst = !aligns && parts.isInPlace();
  if (tail > 0 && tailFirst) parts.runEdge(head + body, tail, streams);
  if (head > 0) parts.runEdge(0, head, streams);
  parts.runVectors(head, body, streams);
  if (tail > 0 && !tailFirst) parts.runEdge(head + body, tail, streams);
}

void finishStreaming() { hwy::FlushStream(); }

}  // namespace foothill::kernels::cpu
