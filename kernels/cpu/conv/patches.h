#pragma once

#include <span>

#include "kernels/cpu/matmul/tiles.h"

// The inner loops of a convolution. They read a matrix of patches that is never written out: a row for each channel and
// tap, and a column for each result.
namespace foothill::kernels::cpu {

// The kernels read up to this many floats before and after the elements that they use.
inline constexpr int64_t kPatchSlack = 16;

// Element (k, n) is image[rows[k] + runs[n / runLength] + n % runLength].
struct Patches {
  const float* image;
  std::span<const int64_t> rows;
  std::span<const int64_t> runs;
  int64_t runLength;
};

void packPatches(const Patches& from, const WeightBlock& block, const Panels& to);

// result = weights patches + bias, for one row of weights and with no packing.
void filterPatches(const Patches& patches, const float* weights, float bias, std::byte* result);

}  // namespace foothill::kernels::cpu
