#pragma once

#include <cstddef>
#include <cstdint>

#include "base/dtype.h"

// Softmax and the normalisations, of one line of F16, BF16 or F32 at a time.
namespace foothill::kernels::cpu {

// `out` may be the very same memory as `in`.
struct NormLine {
  const std::byte* in;
  std::byte* out;
  int64_t length;
  const std::byte* next;  // a line to prefetch meanwhile
  bool streaming;         // as in Row
};

// `powers` has room for the line as F32. The logarithm needs none.
using SoftmaxKernel = void (*)(const NormLine& line, std::byte* powers);
SoftmaxKernel softmaxKernel(DType dtype, bool logarithm);

struct NormParameters {
  const std::byte* weight;  // F32, or null
  const std::byte* bias;    // F32, or null, as it is without a weight
  float epsilon;
};

struct NormStatistics {
  float reciprocalDeviation;
  float mean;
};

using NormKernel = NormStatistics (*)(const NormLine& line, const NormParameters& parameters);
NormKernel normKernel(DType dtype, bool centres);

}  // namespace foothill::kernels::cpu
