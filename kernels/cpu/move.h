#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "kernels/cpu/row.h"

// Moving elements between layouts.
namespace foothill::kernels::cpu {

// Rows and columns of elements; the steps are in bytes.
struct Grid {
  std::byte* data;
  int64_t rowStep;
  int64_t columnStep;

  Grid from(int64_t row, int64_t column) const {
    return {data + row * rowStep + column * columnStep, rowStep, columnStep};
  }
};

// Short rows that lie far apart defeat the hardware's prefetching. They often share sets of the first-level cache too,
// so they are fetched only into the second.
inline void prefetchLaterRow(const Grid& grid, int64_t row, int64_t rows, int64_t columns) {
  const int64_t bytes = columns * grid.columnStep;
  if (bytes <= 0 || bytes > kLongestShortRow || std::abs(grid.rowStep) <= 2 * bytes || row + kShortRowsAhead >= rows)
    return;
  prefetchToSecondLevel(grid.from(row + kShortRowsAhead, 0).data, bytes);
}

// Copies elements of `size` bytes in row-major order.
void copyGrid(const Grid& to, const Grid& from, int64_t rows, int64_t columns, int size);

inline void fillFloats(float* to, int64_t count, float value) {
  copyGrid({reinterpret_cast<std::byte*>(to), 0, sizeof value}, {reinterpret_cast<std::byte*>(&value), 0, 0}, 1, count,
           sizeof value);
}

}  // namespace foothill::kernels::cpu
