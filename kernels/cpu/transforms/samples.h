#pragma once

#include <cstdint>

namespace foothill::kernels::cpu {

// Some points of one image of the node BilinearSamples. Its planes are dense.
struct Samples {
  const float* planes;
  int64_t channels;
  int32_t height;
  int32_t width;
  const float* rows;
  const float* columns;
  int64_t count;
  float* results;
  int64_t resultsApart;  // from channel to channel
};
void sampleBilinear(const Samples& samples);

}  // namespace foothill::kernels::cpu
