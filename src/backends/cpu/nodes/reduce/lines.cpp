#include "backends/cpu/nodes/reduce/lines.h"

#include <utility>

#include "backends/cpu/loop/nest.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"
#include "kernels/cpu/scan.h"

namespace foothill::backends::cpu {
namespace {

// Memory for one thread's part of a job, on its stack if that is enough.
class LineMemory {
 public:
  explicit LineMemory(int64_t bytes) {
    if (bytes <= kOnStack) return;
    heap_ = std::make_unique_for_overwrite<std::byte[]>(static_cast<size_t>(bytes + kCacheLine));
    unused_ = heap_.get() + -reinterpret_cast<uintptr_t>(heap_.get()) % kCacheLine;
  }
  static int64_t rounded(int64_t bytes) { return (bytes + kCacheLine - 1) & -kCacheLine; }
  std::byte* take(int64_t bytes) { return std::exchange(unused_, unused_ + rounded(bytes)); }

 private:
  static constexpr int64_t kOnStack = 32 << 10;
  alignas(kCacheLine) std::byte stack_[kOnStack];
  std::unique_ptr<std::byte[]> heap_;
  std::byte* unused_ = stack_;
};

// One view's lines, as they lie.
struct LineLayout {
  int64_t length;
  int64_t step;
  int size;

  bool strided() const { return length > 1 && step != size; }
  int64_t packedBytes() const { return strided() ? length * size : 0; }
};

void copyLines(const Grid& to, const Grid& from, int64_t lines, int64_t length, int size) {
  if (to.columnStep == size && from.rowStep == size) {
    transposeGrid(to, from, lines, length, size);
  } else if (from.columnStep == size && to.rowStep == size) {
    transposeGrid({to.data, to.columnStep, size}, {from.data, size, from.rowStep}, length, lines, size);
  } else {
    copyGrid(to, from, lines, length, size);
  }
}

}  // namespace

const char* forLines(const View& input, std::span<const View> outputs, const LineWork& work,
                     FunctionRef<void(const Lines&)> body) {
  const int viewCount = 1 + static_cast<int>(outputs.size());
  View views[kMaxLineViews] = {input};
  std::copy(outputs.begin(), outputs.end(), views + 1);
  LineLayout layouts[kMaxLineViews];
  int64_t packedBytes = 0;
  for (int view = 0; view < viewCount; ++view) {
    const int size = views[view].size();
    layouts[view] = {views[view].shape[work.axis], views[view].strides[work.axis] * size, size};
    packedBytes += layouts[view].packedBytes();
  }
  Nest nest(input.shape, {views, static_cast<size_t>(viewCount)});
  nest.take(nest.levelOf(work.axis));
  nest.orderBy(0);
  const Axis across = nest.take(0);

  int64_t batch = across.extent;
  if (packedBytes > 0) {
    const int64_t sharingCacheLines = std::min(kCacheLine / input.size(), kPackedLinesLimitBytes / packedBytes);
    batch = std::clamp<int64_t>(std::max(kPackedLinesBytes / packedBytes, sharingCacheLines), 1, batch);
  }
  const int64_t lineCount = nest.count() * across.extent;
  const int64_t cost = saturatedProduct(lineCount, saturatedProduct(layouts[0].length, work.costPerElement));
  forRanges(lineCount, cost, [&](int64_t begin, int64_t end) {
    LineMemory memory(work.workspaceBytes + batch * packedBytes + (kMaxLineViews + 1) * kCacheLine);
    Lines lines{.workspace = memory.take(work.workspaceBytes)};
    Grid packed[kMaxLineViews];
    for (int view = 0; view < viewCount; ++view) {
      packed[view] = {memory.take(batch * layouts[view].packedBytes()), layouts[view].packedBytes(),
                      layouts[view].size};
    }
    Cursor cursor(nest, begin / across.extent);
    for (int64_t line = begin % across.extent; begin < end; begin += lines.count, line += lines.count) {
      if (line == across.extent) {
        cursor.advance();
        line = 0;
      }
      lines.count = std::min({batch, across.extent - line, end - begin});
      Grid lying[kMaxLineViews];
      for (int view = 0; view < viewCount; ++view) {
        lying[view] =
            Grid{views[view].data + cursor.offset(view), across.steps[view], layouts[view].step}.from(line, 0);
        const Grid& seen = layouts[view].strided() ? packed[view] : lying[view];
        lines.first[view] = seen.data;
        lines.step[view] = seen.rowStep;
      }
      if (layouts[0].strided()) copyLines(packed[0], lying[0], lines.count, layouts[0].length, layouts[0].size);
      body(lines);
      for (int view = 1; view < viewCount; ++view) {
        const LineLayout& layout = layouts[view];
        if (layout.strided()) copyLines(lying[view], packed[view], lines.count, layout.length, layout.size);
      }
    }
  });
  return packedBytes > 0 ? "packed lines" : "lines";
}

}  // namespace foothill::backends::cpu
