#pragma once

#include <cstddef>

#include "base/dtype.h"
#include "base/shape.h"
#include "kernels/cpu/row.h"

namespace foothill::backends::cpu {

using namespace kernels::cpu;

// A tensor in host memory. The extents and strides live elsewhere.
struct View {
  std::byte* data;
  DType dtype;
  Dims shape;
  Dims strides;  // in elements

  int size() const { return sizeOf(dtype); }
  bool sameAs(const View& other) const {
    return data == other.data && shape == other.shape && strides == other.strides;
  }
};

constexpr int64_t divideUp(int64_t amount, int64_t unit) { return (amount - 1) / unit + 1; }

constexpr int64_t wholeLines(int64_t bytes) { return (bytes + kCacheLine - 1) & -kCacheLine; }

constexpr int64_t saturatedProduct(int64_t a, int64_t b) {
  int64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

}  // namespace foothill::backends::cpu
