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

// Row-major strides with `last` between neighbours, and 0 on an axis of extent 1 as in a graph.
inline Shape denseStrides(Dims shape, int64_t last = 1) {
  Shape strides(shape);
  for (int axis = shape.size() - 1; axis >= 0; last *= shape[axis--]) strides[axis] = shape[axis] == 1 ? 0 : last;
  return strides;
}

constexpr int64_t divideUp(int64_t amount, int64_t unit) { return (amount - 1) / unit + 1; }

constexpr int64_t saturatedProduct(int64_t a, int64_t b) {
  int64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

}  // namespace foothill::backends::cpu
