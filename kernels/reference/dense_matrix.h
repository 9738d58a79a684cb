#pragma once

#include <vector>

#include "kernels/reference/convert.h"

namespace foothill::reference {

inline Position inMatrix(Position batch, int64_t row, int64_t column) {
  batch.push(row);
  batch.push(column);
  return batch;
}

// A copy of one matrix of a tensor, in the type in which it is computed.
template <class T>
class DenseMatrix {
 public:
  // Has `diagonal` on its diagonal, and zeros elsewhere.
  DenseMatrix(int64_t rows, int64_t columns, T diagonal = {})
      : rows_(rows), columns_(columns), values_(rows * columns) {
    for (int64_t i = 0; i < rows && i < columns; ++i) (*this)(i, i) = diagonal;
  }
  DenseMatrix(const Tensor& tensor, const Position& batch)
      : DenseMatrix(tensor.shape()[tensor.shape().size() - 2], tensor.shape()[tensor.shape().size() - 1]) {
    for (int64_t i = 0; i < rows_ * columns_; ++i) {
      values_[i] = valueOf<T>(tensor.get(inMatrix(batch, i / columns_, i % columns_)));
    }
  }

  int64_t rows() const { return rows_; }
  int64_t columns() const { return columns_; }
  T& operator()(int64_t row, int64_t column) { return values_[row * columns_ + column]; }
  const T& operator()(int64_t row, int64_t column) const { return values_[row * columns_ + column]; }

  // A tensor with fewer rows takes the first of them.
  void storeTo(const Tensor& tensor, const Position& batch) const {
    for (int64_t i = 0; i < tensor.shape()[tensor.shape().size() - 2] * columns_; ++i) {
      tensor.set(inMatrix(batch, i / columns_, i % columns_), elementOf(values_[i], tensor.dtype()));
    }
  }

 private:
  int64_t rows_;
  int64_t columns_;
  std::vector<T> values_;
};

}  // namespace foothill::reference
