#pragma once

#include <cstddef>
#include <cstdint>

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

// Copies elements of `size` bytes in row-major order.
void copyGrid(const Grid& to, const Grid& from, int64_t rows, int64_t columns, int size);

}  // namespace foothill::kernels::cpu
