#pragma once

#include "kernels/cpu/matmul/tiles.h"

namespace foothill::kernels::cpu {

// c += a b, as in TileProduct, for F64 or 64-bit integers. A panel has half as many columns, and c has room for whole
// panels.
struct WideTiles {
  DType dtype;
  RowsOf<std::byte> a;
  const std::byte* panels;
  RowsOf<std::byte> c;
  int64_t rows;
  int64_t columns;
  int64_t depth;
};
void multiplyWideTiles(const WideTiles& product);

// For whole rows of a panel.
void scaleDoubles(double* panel, int64_t count, double factor);

}  // namespace foothill::kernels::cpu
