#pragma once

#include "kernels/cpu/reduce/fold.h"

// Means and variances of F32 terms, in one pass.
namespace foothill::kernels::cpu {

// Sums of how far the terms lie from a pivot, which is the first of them. Equal terms therefore give exactly their
// value and 0, and F64 has digits to spare for what cancels.
struct Deviations {
  double pivot = 0;
  double count = 0;
  double sum = 0;
  double squares = 0;

  double mean() const { return pivot + sum / count; }
  double variance() const {
    const double spread = (squares - sum * sum / count) / count;
    return spread < 0 ? 0 : spread;
  }
};

void addDeviations(Deviations& deviations, const std::byte* terms, int64_t count);

// The results are the means and then the variances, in F64.
FoldKernels momentKernels();

}  // namespace foothill::kernels::cpu
