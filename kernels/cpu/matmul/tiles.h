#pragma once

#include "kernels/cpu/matmul/matrix.h"

// The inner loops of a product whose right side has been packed.
namespace foothill::kernels::cpu {

// A tile of the result has this many rows, and as many columns as then fit the registers.
inline constexpr int64_t kTileRows = 6;
// A power of two, up to kMaxWidenedColumns.
int64_t tileColumns();

// A packed block of a right side: panels of `width` = tileColumns() columns, one after another, each row-major and
// `depth` rows long. Zeros fill up the last. A single panel may be any rows of F32, whose stride is then the width.
struct Panels {
  float* data;
  int64_t depth;
  int64_t width;

  // The panel that begins at `column`.
  FloatRows at(int64_t column) const { return {data + column * depth, width}; }
  // The part that begins at this element, whose column begins a panel.
  Panels from(int64_t row, int64_t column) const { return {at(column)[row], depth, width}; }
  // Call this before writing `columns` columns.
  void padAfter(int64_t columns) const;
};

void packPanels(const Weights& from, const WeightBlock& block, const Panels& to);
// The same without the zeros. Tiles need none if the columns are a multiple of kWholeTileColumns.
void widenIntoPanels(const Weights& from, const WeightBlock& block, const Panels& to);
inline constexpr int64_t kWholeTileColumns = 16;

struct TileProduct {
  FloatRows a;
  Panels b;
  FloatRows c;
  int64_t rows;
  int64_t columns;
  int64_t depth;
  bool adds;  // c += a b, and else c = a b
};

// Each element is summed from zero in the order of depth, wherever it lies in its tile.
void multiplyTiles(const TileProduct& product);

}  // namespace foothill::kernels::cpu
