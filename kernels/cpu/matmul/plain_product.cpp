#include "kernels/cpu/matmul/plain_product.h"

#include <algorithm>
#include <cstring>

namespace foothill::kernels::cpu {
namespace {

// std::complex would call a library function for each product.
template <class T>
struct PlainComplex {
  T real;
  T imaginary;

  PlainComplex operator*(PlainComplex b) const {
    return {real * b.real - imaginary * b.imaginary, real * b.imaginary + imaginary * b.real};
  }
  PlainComplex operator+(PlainComplex b) const { return {real + b.real, imaginary + b.imaginary}; }
};

template <class T>
void multiplyRowOf(const Matrix& a, const Matrix& b, const Matrix& bias, const Matrix& c, int64_t depth,
                   int64_t columns) {
  constexpr int64_t kWidth = 4;
  constexpr int64_t kDepth = 256;
  constexpr int64_t kSize = sizeof(T);
  const auto load = [](const Matrix& matrix, int64_t row, int64_t column) {
    T element;
    std::memcpy(&element, matrix.data + (row * matrix.rowStride + column * matrix.columnStride) * kSize, kSize);
    return element;
  };
  for (int64_t first = 0; first < columns; first += kWidth) {
    const int64_t count = std::min(kWidth, columns - first);
    T totals[kWidth] = {};
    for (int64_t begin = 0; begin < depth; begin += kDepth) {
      T sums[kWidth] = {};
      for (int64_t k = begin; k < std::min(depth, begin + kDepth); ++k) {
        const T left = load(a, 0, k);
#pragma GCC unroll 4
        for (int64_t i = 0; i < kWidth; ++i) sums[i] = sums[i] + left * load(b, k, first + std::min(i, count - 1));
      }
      for (int64_t i = 0; i < kWidth; ++i) totals[i] = totals[i] + sums[i];
    }
    for (int64_t i = 0; i < count; ++i) {
      const T result = bias ? totals[i] + load(bias, 0, first + i) : totals[i];
      std::memcpy(c.data + (first + i) * c.columnStride * kSize, &result, kSize);
    }
  }
}

auto plainRowFor(DType dtype) {
  if (dtype == DType::kF64) return multiplyRowOf<double>;
  if (dtype == DType::kC64) return multiplyRowOf<PlainComplex<float>>;
  if (dtype == DType::kC128) return multiplyRowOf<PlainComplex<double>>;
  // Integers wrap, so their signs do not matter.
  return multiplyRowOf<uint64_t>;
}

}  // namespace

void multiplyPlainRow(const Matrix& a, const Matrix& b, const Matrix& bias, const Matrix& c, int64_t depth,
                      int64_t columns) {
  plainRowFor(c.dtype)(a, b, bias, c, depth, columns);
}

}  // namespace foothill::kernels::cpu
