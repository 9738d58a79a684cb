#include "kernels/cpu/matmul/tiles.h"

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/matmul/tiles.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace elements;

struct FloatArithmetic {
  using Lane = float;
  static HWY_INLINE Vector first(const float* /*left*/) { return hn::Zero(Floats()); }
  static HWY_INLINE Vector add(Vector sum, Vector left, Vector right) { return hn::MulAdd(left, right, sum); }
};

int64_t columnsOfTile() { return kTileColumns; }

void multiplyNarrowTile(const TileProduct& p, int64_t row, int64_t rows, int64_t column) {
  const int64_t columns = p.columns - column;
  HWY_ALIGN float sums[kTileRows][kTileColumns];
  const auto tile =
      (2 * columns <= kTileColumns ? kTiles<FloatArithmetic, kTileVectors / 2> : kTiles<FloatArithmetic>)[rows - 1];
  tile(p.a.from(row, 0), p.b.at(column).data, p.depth, {sums[0], kTileColumns}, false);
  for (int64_t i = 0; i < rows; ++i) {
    float* c = p.c[row + i] + column;
    forLanes(columns, [&](auto d, int64_t j) HWY_ATTR {
      const auto sum = hn::LoadU(d, sums[i] + j);
      hn::StoreU(p.adds ? hn::Add(sum, hn::LoadU(d, c + j)) : sum, d, c + j);
    });
  }
}

// A few rows of a stay in the first-level cache while the panels stream past them from the second.
void multiplyAllTiles(const TileProduct& p) {
  for (int64_t row = 0; row < p.rows; row += kTileRows) {
    const int64_t rows = std::min(kTileRows, p.rows - row);
    const int64_t nextEnd = std::min(row + 2 * kTileRows, p.rows);
    int64_t column = 0;
    for (int64_t next = row + kTileRows; column + kTileColumns <= p.columns; column += kTileColumns, ++next) {
      if (next < nextEnd) {
        prefetchToSecondLevel(reinterpret_cast<const std::byte*>(p.a[next]), p.depth * int64_t{sizeof(float)});
      }
      kTiles<FloatArithmetic>[rows - 1](p.a.from(row, 0), p.b.at(column).data, p.depth, p.c.from(row, column), p.adds);
    }
    if (column < p.columns) multiplyNarrowTile(p, row, rows, column);
  }
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

int64_t tileColumns() { return FOOTHILL_DISPATCH(columnsOfTile)(); }

void multiplyTiles(const TileProduct& product) { FOOTHILL_DISPATCH(multiplyAllTiles)(product); }

void Panels::padAfter(int64_t columns) const {
  if (columns % width != 0) std::fill_n(at(columns - columns % width).data, depth * width, 0.0F);
}

void packPanels(const Weights& from, const WeightBlock& block, const Panels& to) {
  to.padAfter(block.columns);
  const auto pack = [&](int64_t row, int64_t rows, int64_t column) {
    const WeightBlock part{block.row + row, block.column + column, std::min(rows, block.depth - row),
                           std::min(to.width, block.columns - column)};
    widenWeights(from, part, to.at(column).from(row, 0));
  };
  if (from.codes.columnStride == 1 && !from.scale) {
    // Rows are consecutive in memory, so a few are read to their ends before the next few.
    constexpr int64_t kRows = 8;
    for (int64_t row = 0; row < block.depth; row += kRows) {
      for (int64_t column = 0; column < block.columns; column += to.width) pack(row, kRows, column);
    }
    return;
  }
  // Transposing and scaling come back to each line of a part, which must still be in the first-level cache.
  constexpr int64_t kPartElements = 6 << 10;
  const int64_t rows = kPartElements / to.width;
  for (int64_t column = 0; column < block.columns; column += to.width) {
    for (int64_t row = 0; row < block.depth; row += rows) pack(row, rows, column);
  }
}

}  // namespace foothill::kernels::cpu
#endif
