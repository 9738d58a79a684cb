// The two passes of a normalisation's gradient where each set is a column, as channels are when they come last.
#pragma once

#include <cstdint>

#include "kernels/cpu/matmul/matrix.h"

namespace foothill::kernels::cpu {

inline constexpr int64_t kFewestSetsAcross = 16;

// Rows of F16, BF16 or F32, with consecutive columns. The arrays have a number for each column.
struct GradientRows {
  Matrix grad;
  Matrix x;
  int64_t rows;
  int64_t columns;
  const float* mean;
  const float* scale;
};

// Writes three arrays in a row: the sums of grad * unit and of grad, and bits that are all 0 if grad is the same as the
// first row of `model` throughout.
void measureAcross(const GradientRows& rows, const Matrix& model, float* sums);
// out = (grad * weight - (unit * slope + level)) * scale
void finishAcross(const GradientRows& rows, const float* weight, const float* slope, const float* level,
                  const Matrix& out);

}  // namespace foothill::kernels::cpu
