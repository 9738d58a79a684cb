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

void multiplyAllTiles(const TileProduct& p) { multiplyTilesWith<FloatArithmetic>(p); }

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
  widenIntoPanels(from, block, to);
}

void widenIntoPanels(const Weights& from, const WeightBlock& block, const Panels& to) {
  const auto pack = [&](int64_t row, int64_t rows, int64_t column) {
    const WeightBlock part{block.row + row, block.column + column, std::min(rows, block.depth - row),
                           std::min(to.width, block.columns - column)};
    widenWeights(from, part, to.at(column).from(row, 0));
  };
  if (from.codes.columnStride == 1 && !from.scale && block.columns > to.width) {
    // Rows are consecutive in memory, so a few are read to their ends before the next few.
    constexpr int64_t kRows = 8;
    const int64_t size = sizeOf(from.codes.dtype), pitch = from.codes.rowStride * size;
    for (int64_t row = 0; row < block.depth; row += kRows) {
      for (int64_t column = 0; column < block.columns; column += to.width) {
        const std::byte* later = from.codes.from(block.row + row + kPackedRowsAhead, block.column + column).data;
        for (int64_t i = 0; i < kRows && row + kPackedRowsAhead < block.depth; ++i) {
          for (int64_t offset = 0; offset < to.width * size; offset += kCacheLine)
            prefetchToSecondLevel(later + i * pitch + offset);
        }
        pack(row, kRows, column);
      }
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
