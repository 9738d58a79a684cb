#pragma once

// Eigen, with its slowest parts replaced.
#include "kernels/cpu/matmul/double_product.h"

#define EIGEN_MPL2_ONLY
#define EIGEN_NO_DEBUG
#define EIGEN_DONT_PARALLELIZE
// The caller's stack may be small.
#define EIGEN_STACK_ALLOCATION_LIMIT 16384
#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <Eigen/QR>
#include <Eigen/SVD>
#include <stdexcept>

#include "kernels/cpu/secular_equation.h"

#if EIGEN_WORLD_VERSION == 3 && EIGEN_MAJOR_VERSION == 4
// The singular values of a merge. Eigen's own search often falls back to bisection, and then takes half of an SVD's
// time.
template <>
inline void Eigen::BDCSVD<Eigen::MatrixXd>::computeSingVals(const ArrayRef& col0, const ArrayRef& diag,
                                                            const IndicesRef& perm, VectorType& singVals,
                                                            ArrayRef shifts, ArrayRef mus) {
  // Eigen would read outside `perm` for a weight that it has left out of there but is not 0.
  if (!col0.allFinite() || !diag.allFinite()) throw std::domain_error("a merge of an SVD is not finite");
  ArrayRef weights = col0;
  weights = (col0.abs() > std::numeric_limits<double>::min()).select(col0, 0);
  shifts = diag;
  shifts(0) = col0(0);
  mus.setZero();
  if (perm.size() > 1) {
    // The squares must not underflow.
    const double unit = std::ldexp(1, std::ilogb(std::max(diag.maxCoeff(), col0.abs().maxCoeff())));
    foothill::kernels::cpu::SecularEquation equation(diag(perm) / unit, col0(perm) / unit);
    for (Index pole = 0; pole < perm.size(); ++pole) {
      const auto [origin, distance] = equation.rootAfter(pole);
      shifts(perm(pole)) = origin * unit;
      mus(perm(pole)) = distance * unit;
    }
  }
  singVals = shifts + mus;
}

namespace Eigen {
// Its test of whether a column of a merge is all zeros forgets the signs, and so spoils about one large SVD in ten. No
// other comparison has this type.
inline auto operator<(const ArrayWrapper<Block<Block<MatrixXd, Dynamic, 1>, Dynamic, 1>>& column, double tiny) {
  return column.abs() < tiny;
}
}  // namespace Eigen

// Its large products go to Foothill's tiles, which have every instruction set. Its results lie by columns, so each
// product is taken transposed.
namespace Eigen::internal {

template <int kOrder>
foothill::kernels::cpu::Grid transposedGrid(const double* data, Index stride) {
  constexpr Index kSize = sizeof(double);
  return {reinterpret_cast<std::byte*>(const_cast<double*>(data)), kOrder == ColMajor ? stride * kSize : kSize,
          kOrder == ColMajor ? kSize : stride * kSize};
}

template <int kLeft, bool kConjugateLeft, int kRight, bool kConjugateRight>
struct general_matrix_matrix_product<Index, double, kLeft, kConjugateLeft, double, kRight, kConjugateRight, ColMajor,
                                     1> {
  using Traits = gebp_traits<double, double>;
  static void run(Index rows, Index columns, Index depth, const double* left, Index leftStride, const double* right,
                  Index rightStride, double* result, Index /*increment*/, Index resultStride, double factor,
                  level3_blocking<double, double>& /*blocking*/, GemmParallelInfo<Index>* /*threads*/ = nullptr) {
    foothill::kernels::cpu::addProduct({transposedGrid<kRight>(right, rightStride),
                                        transposedGrid<kLeft>(left, leftStride),
                                        {result, resultStride},
                                        columns,
                                        rows,
                                        depth,
                                        factor});
  }
};

// A block of reflections is a narrow trapezium, so few of its elements are zeros.
template <int kMode, int kLeft, bool kConjugateLeft, int kRight, bool kConjugateRight>
struct product_triangular_matrix_matrix<double, Index, kMode, true, kLeft, kConjugateLeft, kRight, kConjugateRight,
                                        ColMajor, 1, Specialized> {
  static void run(Index rows, Index columns, Index depth, const double* left, Index leftStride, const double* right,
                  Index rightStride, double* result, Index increment, Index resultStride, const double& factor,
                  level3_blocking<double, double>& blocking) {
    using Left = Matrix<double, Dynamic, Dynamic, kLeft>;
    const Left whole = Map<const Left, 0, OuterStride<>>(left, rows, depth, OuterStride<>(leftStride))
                           .template triangularView<kMode>();
    general_matrix_matrix_product<Index, double, kLeft, false, double, kRight, false, ColMajor, 1>::run(
        rows, columns, depth, whole.data(), whole.outerStride(), right, rightStride, result, increment, resultStride,
        factor, blocking);
  }
};

}  // namespace Eigen::internal
#endif
