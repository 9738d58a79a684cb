#pragma once

#include "kernels/cpu/matmul/tiles.h"

// Tiles for two sides of BF16. Where those of F32 have an element, these have a pair of neighbours along the depth.
namespace foothill::kernels::cpu {

// The least exponent field among nonzero elements, or 256 if there is none.
using LeastExponent = int;

struct BFloatTiles {
  LeastExponent (*leastExponent)(FloatRows pairs, int64_t rows, int64_t columns);
  // The rows as pairs: where they lie if they can be, and else in `room`.
  FloatRows (*leftPairs)(const Matrix& a, int64_t rows, int64_t depth, FloatRows room);
  // As widenIntoPanels.
  LeastExponent (*pairIntoPanels)(const Matrix& b, int64_t depth, int64_t columns, const Panels& to);
  // The instruction takes subnormal numbers for zero. Where the sides' exponents allow any, a slower loop keeps them.
  void (*multiply)(const TileProduct& product, LeastExponent left, LeastExponent right);
  // The same for a product that adds nothing, rounded straight into `to`. False, with nothing done, if that does not
  // suit.
  bool (*multiplyInto)(const TileProduct& product, LeastExponent left, LeastExponent right, const Matrix& to);
};

// Null unless hasBFloatDots().
const BFloatTiles* bfloatTiles();

}  // namespace foothill::kernels::cpu
