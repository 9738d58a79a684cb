#pragma once

#include <algorithm>

#include "backends/cpu/loop/machine.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"
#include "backends/cpu/nodes/matmul/product.h"

// How products are cut into tasks for the threads.
namespace foothill::backends::cpu {

// ---- Packed products: a task is a rectangle of one result. For each slab of the depth, which counts in
// words of 32 bits, it packs a block of the right side into the second-level cache and runs all of its rows past that.

struct PackedBlocking {
  PackedBlocking(const ProductSize& size, int threads, int64_t deepest)
      : depth(std::min(size.depth, evenPiece(size.depth, divideUp(size.depth, deepest), 16))) {
    const int64_t resident = machine().residentBytes / int64_t{sizeof(float)};
    const int64_t widest = std::max(width, resident / std::max(depth, kPackedDepth / 2) / width * width);
    int64_t down = divideUp(size.rows, kMostRowsOfTask);
    int64_t across = divideUp(size.columns, widest);
    // Cuts further until the threads have equal shares, or so many tasks that one more hardly counts.
    for (;; ++(rows > columns ? down : across)) {
      rows = evenPiece(size.rows, down, kTileRows);
      columns = evenPiece(size.columns, across, width);
      rowTasks = divideUp(size.rows, rows);
      columnTasks = divideUp(size.columns, columns);
      const int64_t tasks = size.count * rowTasks * columnTasks;
      const bool smallest = std::max(rows, columns) <= std::max(width, kWidenedRows);
      if (tasks % threads == 0 || tasks >= int64_t{8} * threads || smallest) break;
    }
  }

  int64_t width = tileColumns();
  int64_t depth;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t rowTasks = 0;
  int64_t columnTasks = 0;
};

// Each thread makes a worker for its tasks.
template <class MakeWorker>
void forPackedTasks(const ProductSize& size, OperandsOf operandsOf, const MakeWorker& makeWorker,
                    int64_t deepest = kPackedDepth) {
  const int64_t bytes = size.multiplyAdds() / kMultiplyAddsPerByte;
  const PackedBlocking blocking(size, threadsFor(bytes), deepest);
  const int64_t tasksOfItem = blocking.rowTasks * blocking.columnTasks;
  forRanges(size.count * tasksOfItem, bytes, [&](int64_t begin, int64_t end) {
    auto worker = makeWorker(blocking);
    for (int64_t task = begin; task < end; ++task) {
      const int64_t item = task / tasksOfItem;
      const int64_t place = task % tasksOfItem;
      worker.run(item, operandsOf(item), place / blocking.columnTasks * blocking.rows,
                 place % blocking.columnTasks * blocking.columns);
    }
  });
}

// ---- Few rows: a task is a strip of the columns of one result.

// Strips begin at multiples of this, so that a column meets the same code however they are cut.
inline constexpr int64_t kStripUnit = 64;
static_assert(kStripUnit % kIntegerColumnUnit == 0);

// Each weight comes from memory, and further rows use it from the cache, which `cost` counts in bytes.
template <class MultiplyStrip>
void forStrips(const ProductSize& size, OperandsOf operandsOf, int64_t cost, int64_t mostColumns,
               const MultiplyStrip& multiplyOne, int64_t stripUnit = kStripUnit) {
  const int64_t bytes = saturatedProduct(size.multiplyAdds() / size.rows, cost);
  const int64_t threads = threadsFor(bytes);
  const int64_t widest = mostColumns / stripUnit * stripUnit;
  const int64_t unit = size.count >= 2 * threads ? 1 : threads;
  const int64_t width = evenPiece(size.columns, evenPiece(divideUp(size.columns, widest), 1, unit), stripUnit);
  const int64_t strips = divideUp(size.columns, width);
  forRanges(size.count * strips, bytes, [&](int64_t begin, int64_t end) {
    for (int64_t task = begin; task < end; ++task) {
      const int64_t column = task % strips * width;
      multiplyOne(size, operandsOf(task / strips), column, std::min(width, size.columns - column));
    }
  });
}

}  // namespace foothill::backends::cpu
