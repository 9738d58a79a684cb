#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "base/dtype.h"

// Matrices as they lie in memory, and their conversion to and from the F32 in which products are computed.
namespace foothill::kernels::cpu {

// An I4 matrix has one stride of 1, and is only ever cut at whole bytes.
struct Matrix {
  std::byte* data = nullptr;
  DType dtype = DType::kF32;
  int64_t rowStride = 0;  // in elements
  int64_t columnStride = 0;

  explicit operator bool() const { return data != nullptr; }
  Matrix transposed() const { return {data, dtype, columnStride, rowStride}; }
  // The part that begins at this element. An absent matrix has strides of 0, and so stays absent.
  Matrix from(int64_t row, int64_t column) const {
    const int64_t index = row * rowStride + column * columnStride;
    return {data + (dtype == DType::kI4 ? index / 2 : index * sizeOf(dtype)), dtype, rowStride, columnStride};
  }
};

// Rows of consecutive elements.
template <class T>
struct RowsOf {
  T* data;
  int64_t stride;

  T* operator[](int64_t row) const { return data + row * stride; }
  RowsOf from(int64_t row, int64_t column) const { return {data + row * stride + column, stride}; }
  RowsOf<const T> constant() const { return {data, stride}; }
  Matrix matrix() const {
    static_assert(std::is_same_v<T, float>);
    return {reinterpret_cast<std::byte*>(data), DType::kF32, stride, 1};
  }
};
using FloatRows = RowsOf<float>;

// The matrix itself, if it is such rows already, and else null.
inline FloatRows asFloatRows(const Matrix& matrix) {
  const bool aligned = reinterpret_cast<uintptr_t>(matrix.data) % sizeof(float) == 0;
  const bool fits = matrix.dtype == DType::kF32 && matrix.columnStride == 1 && aligned;
  return {fits ? reinterpret_cast<float*>(matrix.data) : nullptr, matrix.rowStride};
}

// The right side of a product. With a scale, element (k, n) means (codes(k, n) + offset(g, n)) * scale(g, n), where g
// is k / group.
struct Weights {
  Matrix codes;
  Matrix scale;
  Matrix offset;  // may be absent
  int64_t group = 1;
};

// The part of some Weights that has `depth` rows from `row` on, and `columns` columns from `column` on.
struct WeightBlock {
  int64_t row;
  int64_t column;
  int64_t depth;
  int64_t columns;
};

// `from` is F32, F16, BF16, I8 or I4.
void widenMatrix(const Matrix& from, int64_t rows, int64_t columns, FloatRows to);
// `to` is F32, F16 or BF16.
void narrowMatrix(FloatRows from, int64_t rows, int64_t columns, const Matrix& to);
// For at most kMaxWidenedColumns columns.
void widenWeights(const Weights& from, const WeightBlock& block, FloatRows to);
inline constexpr int64_t kMaxWidenedColumns = 64;

}  // namespace foothill::kernels::cpu
