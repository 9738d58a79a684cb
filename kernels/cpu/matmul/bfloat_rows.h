#pragma once

#include "kernels/cpu/matmul/bfloat_tiles.h"

// The inner loops of a product of BF16 whose sides both lie along the depth. Nothing is packed or converted.
namespace foothill::kernels::cpu {

inline constexpr int64_t kBFloatColumnUnit = 4;

struct BFloatRows {
  FloatRows pairs;  // the left side, as BFloatTiles::leftPairs gives it
  LeastExponent least;
  Matrix weights;
  int64_t rows;
  int64_t columns;
  int64_t depth;
  FloatRows sums;  // with room for a multiple of kBFloatColumnUnit columns
};

// sums = left weights. Only where there are bfloatTiles().
void multiplyBFloatRows(const BFloatRows& product);

}  // namespace foothill::kernels::cpu
