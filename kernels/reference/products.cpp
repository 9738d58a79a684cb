#include "kernels/reference/products.h"

#include "kernels/reference/convert.h"
#include "kernels/reference/dense_matrix.h"

namespace foothill::reference {
namespace {

template <class T>
void matmulIn(const Tensor& a, const Tensor& b, const Tensor* bias, const Tensor& out) {
  const int rank = out.shape().size();
  forEachPosition(out.shape().part(0, rank - 2), [&](const Position& batch) {
    const DenseMatrix<T> left(a, batch);
    const DenseMatrix<T> right(b, batch);
    DenseMatrix<T> result(left.rows(), right.columns());
    for (int64_t row = 0; row < left.rows(); ++row) {
      for (int64_t column = 0; column < right.columns(); ++column) {
        T sum{};
        for (int64_t k = 0; k < left.columns(); ++k) sum += left(row, k) * right(k, column);
        result(row, column) = bias != nullptr ? sum + valueOf<T>(bias->get(inMatrix(batch, row, column))) : sum;
      }
    }
    result.storeTo(out, batch);
  });
}

}  // namespace

void matmul(const Tensor& a, const Tensor& b, const Tensor* bias, const Tensor& out) {
  if (isInteger(out.dtype())) return matmulIn<uint64_t>(a, b, bias, out);
  if (isComplex(out.dtype())) return matmulIn<std::complex<double>>(a, b, bias, out);
  matmulIn<double>(a, b, bias, out);
}

}  // namespace foothill::reference
