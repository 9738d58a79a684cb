#pragma once

#include <memory>

#include "kernels/cpu/row.h"

namespace foothill::backends::cpu {

// Uninitialised elements that begin on a cache line.
template <class T>
class AlignedBuffer {
 public:
  explicit AlignedBuffer(int64_t count) : lines_(count > 0 ? new Line[(count + kPerLine - 1) / kPerLine] : nullptr) {}
  T* data() const { return reinterpret_cast<T*>(lines_.get()); }

 private:
  static constexpr int64_t kPerLine = kernels::cpu::kCacheLine / sizeof(T);
  struct alignas(kernels::cpu::kCacheLine) Line {
    T values[kPerLine];
  };

  std::unique_ptr<Line[]> lines_;
};
using FloatBuffer = AlignedBuffer<float>;

}  // namespace foothill::backends::cpu
