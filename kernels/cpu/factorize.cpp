#include "kernels/cpu/factorize.h"
#include "kernels/cpu/scan.h"

#define EIGEN_MPL2_ONLY
#define EIGEN_NO_DEBUG
#define EIGEN_DONT_PARALLELIZE
// The caller's stack may be small.
#define EIGEN_STACK_ALLOCATION_LIMIT 16384
#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <Eigen/QR>
#include <Eigen/SVD>

#if EIGEN_WORLD_VERSION == 3 && EIGEN_MAJOR_VERSION == 4
// Eigen's own takes two scalar divisions for each term, and so half of an SVD's time. Deflated terms have a weight of
// 0.
template <>
double Eigen::BDCSVD<Eigen::MatrixXd>::secularEq(double mu, const ArrayRef& col0, const ArrayRef& diag,
                                                 const IndicesRef& perm, const ArrayRef& diagShifted, double shift) {
  const Index count = perm.size() == 0 ? 0 : perm(perm.size() - 1) + 1;
  const auto gaps = diagShifted - mu;
  const auto totals = diag + shift + mu;
  double sum = (col0.square() / (gaps * totals)).head(count).sum();
  if (std::isfinite(sum)) return 1 + sum;
  sum = 1;
  for (Index term = 0; term < perm.size(); ++term)
    sum += col0(perm(term)) / gaps(perm(term)) * (col0(perm(term)) / totals(perm(term)));
  return sum;
}
#endif

namespace foothill::kernels::cpu {
namespace {

using Eigen::MatrixXd;
using Operands = std::span<const Doubles>;
using Attributes = std::span<const int64_t>;

Grid gridOf(const MatrixXd& a) {
  constexpr int64_t kSize = sizeof(double);
  return {reinterpret_cast<std::byte*>(const_cast<double*>(a.data())), kSize, a.rows() * kSize};
}

MatrixXd loaded(const Doubles& from) {
  MatrixXd a(from.rows, from.columns);
  const auto turned = [](const Grid& grid) { return Grid{grid.data, grid.columnStep, grid.rowStep}; };
  (from.grid.columnStep == sizeof(double) ? transposeGrid : copyGrid)(turned(gridOf(a)), turned(from.grid),
                                                                      from.columns, from.rows, sizeof(double));
  return a;
}

MatrixXd lowerTriangleOf(const Doubles& from) {
  MatrixXd a = loaded(from);
  for (int64_t column = 1; column < a.cols(); ++column) a.col(column).head(std::min(column, a.rows())).setZero();
  return a;
}

void store(const MatrixXd& a, const Doubles& to) {
  (to.grid.columnStep == sizeof(double) ? transposeGrid : copyGrid)(to.grid, gridOf(a), to.rows, to.columns,
                                                                    sizeof(double));
}

// Whether it is finite, and its squares are far from the ends of the range.
bool isTame(const MatrixXd& a) {
  const double size = a.squaredNorm();
  return size > 1e-100 && size < 1e100;
}

// Eigen 3.4.0 deflates some matrices with repeated singular values wrongly, so the factors are tried on a vector.
bool reproduce(const MatrixXd& a, const MatrixXd& u, const Eigen::VectorXd& s, const MatrixXd& v) {
  const Eigen::VectorXd probe =
      Eigen::VectorXd::LinSpaced(a.cols(), 1, 3 * static_cast<double>(a.cols())).array().sin();
  const Eigen::VectorXd turned = v * probe;
  Eigen::VectorXd padded = Eigen::VectorXd::Zero(u.cols());
  padded.head(s.size()) = probe;
  const double bound = 1e-14 * static_cast<double>(a.rows() + 10) * probe.norm();
  const auto keepsLength = [&](const Eigen::VectorXd& image) { return std::abs(image.norm() - probe.norm()) <= bound; };
  if (!keepsLength(turned) || !keepsLength(u * padded)) return false;
  padded.head(s.size()).array() *= s.array();
  const Eigen::VectorXd left = a * turned, right = u * padded;
  return (left - right).norm() <= bound * s[0];
}

}  // namespace

#ifdef __AVX2__
const bool kFactorizesWithAvx2 = true;
#else
const bool kFactorizesWithAvx2 = false;
#endif

bool solveLower(Operands inputs, Operands outputs, Attributes attributes) {
  MatrixXd a = lowerTriangleOf(inputs[0]);
  MatrixXd x = loaded(inputs[1]);
  if (attributes[0] != 0) a.diagonal().setOnes();
  if (!isTame(a) || !isTame(x)) return false;
  a.triangularView<Eigen::Lower>().solveInPlace(x);
  if (!isTame(x)) return false;
  store(x, outputs[0]);
  return true;
}

bool findLu(Operands inputs, Operands outputs, Attributes /*attributes*/) {
  const MatrixXd a = loaded(inputs[0]);
  if (!isTame(a)) return false;
  const Eigen::PartialPivLU<MatrixXd> factors(a);
  if (!isTame(factors.matrixLU())) return false;
  store(factors.matrixLU(), outputs[0]);
  store(factors.permutationP(), outputs[1]);
  store(MatrixXd::Constant(1, 1, static_cast<double>(factors.permutationP().determinant())), outputs[2]);
  return true;
}

bool findCholesky(Operands inputs, Operands outputs, Attributes /*attributes*/) {
  const MatrixXd a = lowerTriangleOf(inputs[0]);
  if (!isTame(a)) return false;
  const Eigen::LLT<MatrixXd> factors(a);
  if (factors.info() != Eigen::Success) return false;
  store(factors.matrixLLT(), outputs[0]);
  return true;
}

bool findQr(Operands inputs, Operands outputs, Attributes /*attributes*/) {
  const MatrixXd a = loaded(inputs[0]);
  if (!isTame(a)) return false;
  const Eigen::HouseholderQR<MatrixXd> factors(a);
  MatrixXd q = MatrixXd::Identity(a.rows(), outputs[0].columns);
  Eigen::VectorXd workspace(q.cols());
  factors.householderQ().applyThisOnTheLeft(q, workspace);
  store(q, outputs[0]);
  store(factors.matrixQR().triangularView<Eigen::Upper>(), outputs[1]);
  return true;
}

bool findSvd(Operands inputs, Operands outputs, Attributes /*attributes*/) {
  const MatrixXd a = loaded(inputs[0]);
  if (!isTame(a)) return false;
  const bool complete = outputs[0].columns > a.cols();
  Eigen::BDCSVD<MatrixXd> factors;
  factors.setSwitchSize(8);  // its Jacobi method is slow on larger blocks
  factors.compute(a, (complete ? Eigen::ComputeFullU : Eigen::ComputeThinU) | Eigen::ComputeThinV);
  if (factors.info() != Eigen::Success || !reproduce(a, factors.matrixU(), factors.singularValues(), factors.matrixV()))
    return false;
  store(factors.matrixU(), outputs[0]);
  store(factors.singularValues().transpose(), outputs[1]);
  store(factors.matrixV(), outputs[2]);
  return true;
}

}  // namespace foothill::kernels::cpu
