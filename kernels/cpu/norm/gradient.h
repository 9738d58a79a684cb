#pragma once

#include <cstddef>
#include <cstdint>

#include "base/dtype.h"

// The two passes of a normalisation's gradient, over one line of F16, BF16 or F32.
namespace foothill::kernels::cpu {

inline constexpr int64_t kShortestGradientLine = 16;

// With unit = (x - mean) * scale, and `weighted` the gradient times its weights, if it has any.
struct GradientLine {
  const std::byte* grad;
  const std::byte* x;
  const float* weights;
  int64_t length;
  float mean;
  float scale;
  // If they are not null, these are added to x and to the result. Only the kernels for sums read them.
  const std::byte* addend = nullptr;
  const std::byte* more = nullptr;
  bool streaming = false;  // as in Row
};

// Equal terms give exactly their value as the mean.
struct GradientMeans {
  double ofWeighted;
  double ofWeightedUnit;
};

constexpr int64_t sumsPitch(int64_t length) { return (length + kShortestGradientLine - 1) & -kShortestGradientLine; }

struct GradientKernels {
  // With weights, it also adds grad * unit to one row of `sums`, and grad to the next.
  GradientMeans (*measure)(const GradientLine& line, float* sums);
  // out = (weighted - (unit * slope + level)) * scale, where `factor` stands for absent weights.
  void (*finish)(const GradientLine& line, float factor, float slope, float level, std::byte* out);
  // Puts a row of those sums in the order of the columns.
  void (*order)(float* sums, int64_t length);
};
GradientKernels gradientKernels(DType dtype, bool ofSum);

}  // namespace foothill::kernels::cpu
