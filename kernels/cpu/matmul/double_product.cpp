#include "kernels/cpu/matmul/double_product.h"

#include <algorithm>
#include <memory>

#include "kernels/cpu/matmul/wide_tiles.h"
#include "kernels/cpu/scan.h"

namespace foothill::kernels::cpu {
namespace {

constexpr int64_t kSize = sizeof(double);
// A panel this deep stays in the first-level cache, and this many rows in the second.
constexpr int64_t kPanelDepth = 96;
constexpr int64_t kRowsOfBlock = 64 * kTileRows;

RowsOf<std::byte> inBytes(RowsOf<double> rows) {
  return {reinterpret_cast<std::byte*>(rows.data), rows.stride * kSize};
}

RowsOf<std::byte> packed(RowsOf<double> to, const Grid& from, int64_t rows, int64_t columns) {
  const RowsOf<std::byte> bytes = inBytes(to);
  (from.columnStep == kSize ? copyGrid : transposeGrid)({bytes.data, bytes.stride, kSize}, from, rows, columns, kSize);
  return bytes;
}

}  // namespace

void addProduct(const DoubleProduct& p) {
  const int64_t width = tileColumns() / 2, most = std::min(p.rows, kRowsOfBlock);
  const auto memory =
      std::make_unique_for_overwrite<double[]>(kPanelDepth * (width + most) + most * width + kCacheLine);
  const RowsOf<double> panel{memory.get() + -reinterpret_cast<uintptr_t>(memory.get()) % kCacheLine / kSize, width};
  const RowsOf<double> ragged{panel[kPanelDepth], width}, left{ragged[most], kPanelDepth};
  for (int64_t row = 0; row < p.rows; row += most) {
    for (int64_t done = 0; done < p.depth; done += kPanelDepth) {
      const int64_t rows = std::min(most, p.rows - row), depth = std::min(kPanelDepth, p.depth - done);
      const Grid given = p.a.from(row, done);
      const auto a =
          given.columnStep == kSize ? RowsOf<std::byte>{given.data, given.rowStep} : packed(left, given, rows, depth);
      for (int64_t column = 0; column < p.columns; column += width) {
        const int64_t columns = std::min(width, p.columns - column);
        const RowsOf<double> c = p.c.from(row, column);
        if (columns < width) std::fill(panel[0], ragged[rows], 0);
        const std::byte* const b = packed(panel, p.b.from(done, column), depth, columns).data;
        if (p.factor != 1) scaleDoubles(panel[0], depth * width, p.factor);
        if (columns < width) packed(ragged, {inBytes(c).data, inBytes(c).stride, kSize}, rows, columns);
        multiplyWideTiles({DType::kF64, a, b, inBytes(columns < width ? ragged : c), rows, columns, depth});
        if (columns < width) packed(c, {inBytes(ragged).data, width * kSize, kSize}, rows, columns);
      }
    }
  }
}

}  // namespace foothill::kernels::cpu
