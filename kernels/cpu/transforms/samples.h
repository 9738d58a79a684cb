#pragma once

#include <cstdint>

namespace foothill::kernels::cpu {

// Some points of one image, for the bilinear nodes. Its planes are dense.
struct Points {
  int32_t height;
  int32_t width;
  const float* rows;
  const float* columns;
  int64_t count;
};
struct Samples : Points {
  const float* planes;
  int64_t channels;
  float* values;        // the samples, or their gradient
  int64_t valuesApart;  // from channel to channel
};
void sampleBilinear(const Samples& samples);
void findBilinearSlopes(const Samples& samples, float* ofRows, float* ofColumns);
// For all the points of one plane.
void spreadBilinear(const Points& points, const float* grad, float* plane);

}  // namespace foothill::kernels::cpu
