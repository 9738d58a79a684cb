#pragma once

#include <cstdint>

#include "kernels/cpu/matmul/matrix.h"

namespace foothill::kernels::cpu {

inline constexpr int64_t kDistanceColumns = 32;

// As the node Distances, from rows of `a` to up to kDistanceColumns others. Those are the columns of `panel`, which is
// [depth, kDistanceColumns] and aligned.
struct DistanceBlock {
  FloatRows a;
  const float* panel;
  FloatRows results;
  int64_t rows;
  int64_t columns;
  int64_t depth;
};
void sumDistances(const DistanceBlock& block, bool squares);

}  // namespace foothill::kernels::cpu
