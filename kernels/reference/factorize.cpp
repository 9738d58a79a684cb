#include "kernels/reference/factorize.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "kernels/reference/dense_matrix.h"

namespace foothill::reference {
namespace {

double conjugateOf(double x) { return x; }
std::complex<double> conjugateOf(std::complex<double> x) { return std::conj(x); }

// Of the part of a column from `first` down, without overflow.
template <class T>
double columnLength(const DenseMatrix<T>& a, int64_t column, int64_t first = 0) {
  double length = 0;
  for (int64_t row = first; row < a.rows(); ++row) length = std::hypot(length, std::abs(a(row, column)));
  return length;
}

template <class T>
void solveLower(const DenseMatrix<T>& a, bool unitDiagonal, DenseMatrix<T>& b) {
  for (int64_t row = 0; row < b.rows(); ++row) {
    for (int64_t k = 0; k < row; ++k) {
      for (int64_t column = 0; column < b.columns(); ++column) b(row, column) -= a(row, k) * b(k, column);
    }
    for (int64_t column = 0; column < b.columns() && !unitDiagonal; ++column) b(row, column) /= a(row, row);
  }
}

// Returns the determinant of the permutation.
template <class T>
T eliminate(DenseMatrix<T>& a, DenseMatrix<T>& permutation) {
  const int64_t n = a.rows();
  T parity = 1;
  for (int64_t k = 0; k < n; ++k) {
    int64_t pivot = k;
    for (int64_t row = k + 1; row < n; ++row) {
      if (std::abs(a(row, k)) > std::abs(a(pivot, k))) pivot = row;
    }
    if (pivot != k) {
      std::swap_ranges(&a(k, 0), &a(k, 0) + n, &a(pivot, 0));
      std::swap_ranges(&permutation(k, 0), &permutation(k, 0) + n, &permutation(pivot, 0));
      parity = -parity;
    }
    for (int64_t row = k + 1; row < n && a(k, k) != T{}; ++row) {
      a(row, k) /= a(k, k);
      for (int64_t column = k + 1; column < n; ++column) a(row, column) -= a(row, k) * a(k, column);
    }
  }
  return parity;
}

template <class T>
DenseMatrix<T> choleskyOf(const DenseMatrix<T>& a) {
  DenseMatrix<T> l(a.rows(), a.rows());
  for (int64_t row = 0; row < a.rows(); ++row) {
    for (int64_t column = 0; column <= row; ++column) {
      T rest = a(row, column);
      for (int64_t k = 0; k < column; ++k) rest -= l(row, k) * conjugateOf(l(column, k));
      if (column < row) {
        l(row, column) = rest / l(column, column);
      } else {
        l(row, row) = std::real(rest) > 0 ? std::sqrt(std::real(rest)) : std::numeric_limits<double>::quiet_NaN();
      }
    }
  }
  return l;
}

// Applies I - tau v v^H to the columns of `x` from `first` on. v is column k of `reflectors`, with 1 on the diagonal.
template <class T>
void reflect(const DenseMatrix<T>& reflectors, int64_t k, T tau, DenseMatrix<T>& x, int64_t first) {
  for (int64_t column = first; column < x.columns(); ++column) {
    T along = x(k, column);
    for (int64_t row = k + 1; row < x.rows(); ++row) along += conjugateOf(reflectors(row, k)) * x(row, column);
    along *= tau;
    x(k, column) -= along;
    for (int64_t row = k + 1; row < x.rows(); ++row) x(row, column) -= along * reflectors(row, k);
  }
}

// Turns `a` into r, and returns the first `columns` columns of q.
template <class T>
DenseMatrix<T> triangulate(DenseMatrix<T>& a, int64_t columns) {
  const int64_t steps = std::min(a.rows(), a.columns());
  std::vector<T> taus(steps);
  for (int64_t k = 0; k < steps; ++k) {
    const T head = a(k, k);
    const double below = columnLength(a, k, k + 1);
    if (below == 0 && std::imag(head) == 0) continue;
    const double image = -std::copysign(std::hypot(std::abs(head), below), std::real(head));
    taus[k] = (image - head) / image;
    for (int64_t row = k + 1; row < a.rows(); ++row) a(row, k) /= head - image;
    a(k, k) = image;
    reflect(a, k, conjugateOf(taus[k]), a, k + 1);
  }
  DenseMatrix<T> q(a.rows(), columns, 1);
  for (int64_t k = steps - 1; k >= 0; --k) {
    reflect(a, k, taus[k], q, k);
    for (int64_t row = k + 1; row < a.rows(); ++row) a(row, k) = 0;
  }
  return q;
}

// Turns columns i and j of `a` until they are orthogonal, and those of `v` with them. False if they already are.
template <class T>
bool rotateApart(DenseMatrix<T>& a, DenseMatrix<T>& v, int64_t i, int64_t j) {
  double first = 0;
  double second = 0;
  T shared{};
  for (int64_t row = 0; row < a.rows(); ++row) {
    first += std::norm(a(row, i));
    second += std::norm(a(row, j));
    shared += conjugateOf(a(row, i)) * a(row, j);
  }
  const double size = std::abs(shared);
  // A column that is only rounding errors would shrink until its phase, and so the turn, lost all precision.
  constexpr double kNegligible = 1e-200;
  if (!(size > std::numeric_limits<double>::epsilon() * std::sqrt(first) * std::sqrt(second) + kNegligible))
    return false;
  const double cotangentOfDouble = (second - first) / (2 * size);
  const double tangent = 1 / (cotangentOfDouble + std::copysign(std::hypot(1, cotangentOfDouble), cotangentOfDouble));
  const double cosine = 1 / std::hypot(1, tangent);
  const T sine = cosine * tangent * (shared / size);
  for (DenseMatrix<T>* x : {&a, &v}) {
    for (int64_t row = 0; row < x->rows(); ++row) {
      const T left = (*x)(row, i);
      const T right = (*x)(row, j);
      (*x)(row, i) = cosine * left - conjugateOf(sine) * right;
      (*x)(row, j) = sine * left + cosine * right;
    }
  }
  return true;
}

template <class T>
DenseMatrix<T> withColumns(const DenseMatrix<T>& a, const std::vector<int64_t>& order) {
  DenseMatrix<T> result(a.rows(), a.columns());
  for (int64_t row = 0; row < a.rows(); ++row) {
    for (int64_t column = 0; column < a.columns(); ++column) result(row, column) = a(row, order[column]);
  }
  return result;
}

// Scales `a` so that its squares neither overflow nor vanish, and returns what it was divided by.
template <class T>
double normalize(DenseMatrix<T>& a) {
  double largest = std::numeric_limits<double>::min();
  for (int64_t column = 0; column < a.columns(); ++column) largest = std::max(largest, columnLength(a, column));
  const double unit = std::exp2(std::logb(largest));
  for (int64_t row = 0; row < a.rows(); ++row) {
    for (int64_t column = 0; column < a.columns(); ++column) a(row, column) /= unit;
  }
  return unit;
}

// Jacobi's one-sided method. The columns end up as u diag(s), and their QR gives a whole u even where s is 0.
template <class T>
void decomposeSingular(DenseMatrix<T>& a, std::span<const Tensor> outputs, const Position& batch) {
  constexpr int kMostSweeps = 40;
  const int64_t n = a.columns();
  const double unit = normalize(a);
  DenseMatrix<T> v(n, n, 1);
  bool moved = true;
  for (int sweep = 0; sweep < kMostSweeps && std::exchange(moved, false); ++sweep) {
    for (int64_t i = 0; i < n; ++i) {
      for (int64_t j = i + 1; j < n; ++j) moved |= rotateApart(a, v, i, j);
    }
  }
  DenseMatrix<double> s(1, n);
  for (int64_t column = 0; column < n; ++column) s(0, column) = columnLength(a, column);
  std::vector<int64_t> order(n);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](int64_t i, int64_t j) { return std::fmax(s(0, i), 0) > std::fmax(s(0, j), 0); });
  a = withColumns(a, order);
  s = withColumns(s, order);
  DenseMatrix<T> u = triangulate(a, outputs[0].shape()[batch.size() + 1]);
  for (int64_t column = 0; column < n; ++column) {
    s(0, column) *= unit;
    for (int64_t row = 0; row < u.rows() && std::real(a(column, column)) < 0; ++row) u(row, column) = -u(row, column);
  }
  u.storeTo(outputs[0], batch);
  s.storeTo(outputs[1], batch);
  withColumns(v, order).storeTo(outputs[2], batch);
}

template <class T>
void factorizeIn(FoothillOp op, std::span<const Tensor> inputs, std::span<const Tensor> outputs,
                 std::span<const int64_t> attributes, const Position& batch) {
  DenseMatrix<T> a(inputs[0], batch);
  if (op == FOOTHILL_OP_SOLVE_LOWER) {
    DenseMatrix<T> b(inputs[1], batch);
    solveLower(a, attributes[0] != 0, b);
    b.storeTo(outputs[0], batch);
  } else if (op == FOOTHILL_OP_LU) {
    DenseMatrix<T> permutation(a.rows(), a.rows(), 1);
    DenseMatrix<T>(1, 1, eliminate(a, permutation)).storeTo(outputs[2], batch);
    a.storeTo(outputs[0], batch);
    permutation.storeTo(outputs[1], batch);
  } else if (op == FOOTHILL_OP_CHOLESKY) {
    choleskyOf(a).storeTo(outputs[0], batch);
  } else if (op == FOOTHILL_OP_QR) {
    triangulate(a, outputs[0].shape()[batch.size() + 1]).storeTo(outputs[0], batch);
    a.storeTo(outputs[1], batch);
  } else {
    decomposeSingular(a, outputs, batch);
  }
}

}  // namespace

void factorize(FoothillOp op, std::span<const Tensor> inputs, std::span<const Tensor> outputs,
               std::span<const int64_t> attributes, const Position& batch) {
  const auto run = isComplex(outputs[0].dtype()) ? factorizeIn<std::complex<double>> : factorizeIn<double>;
  run(op, inputs, outputs, attributes, batch);
}

}  // namespace foothill::reference
