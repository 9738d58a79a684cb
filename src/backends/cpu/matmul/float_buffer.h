#pragma once

#include <memory>

#include "kernels/cpu/row.h"

namespace foothill::backends::cpu {

// Uninitialised floats that begin on a cache line.
class FloatBuffer {
 public:
  explicit FloatBuffer(int64_t count) : lines_(count > 0 ? new Line[(count + kPerLine - 1) / kPerLine] : nullptr) {}
  float* data() const { return reinterpret_cast<float*>(lines_.get()); }

 private:
  static constexpr int64_t kPerLine = kernels::cpu::kCacheLine / sizeof(float);
  struct alignas(kernels::cpu::kCacheLine) Line {
    float values[kPerLine];
  };

  std::unique_ptr<Line[]> lines_;
};

}  // namespace foothill::backends::cpu
