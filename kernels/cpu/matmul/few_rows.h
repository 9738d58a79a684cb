#pragma once

#include "kernels/cpu/matmul/matrix.h"
#include "kernels/cpu/prefetch.h"

// The inner loops of a product with so few rows that packing would not pay: the weights are converted in registers.
namespace foothill::kernels::cpu {

inline constexpr int64_t kMaxFewRowsDepth = 2048;
inline constexpr int64_t kMaxFewRowsColumns = 1024;

struct FewRows {
  FloatRows x;
  int64_t rows;
  const Weights& weights;
  WeightBlock block;  // within the limits above; if quantised, it begins at multiples of 64
  FloatRows sums;
  int64_t aheadBytes = kWeightLinesAhead * kCacheLine;  // in each of the few streams in which the weights are read
};

// sums += x weights.
void addFewRows(const FewRows& product);

}  // namespace foothill::kernels::cpu
