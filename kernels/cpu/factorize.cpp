#include "kernels/cpu/factorize.h"

#include <cstring>

#include "kernels/cpu/eigen.h"
#include "kernels/cpu/scan.h"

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

// Eigen 3.4.0 has deflated some matrices wrongly, so the factors are tried on a vector.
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

// By halves, so that most of the work is in products.
void substitute(const Eigen::Ref<const MatrixXd>& lower, Eigen::Ref<MatrixXd> x) {
  constexpr int64_t kWhole = 32;
  const int64_t side = lower.rows(), first = (side / 2 + kWhole - 1) / kWhole * kWhole, rest = side - first;
  if (side <= kWhole) return lower.triangularView<Eigen::Lower>().solveInPlace(x);
  substitute(lower.topLeftCorner(first, first), x.topRows(first));
  x.bottomRows(rest).noalias() -= lower.bottomLeftCorner(rest, first) * x.topRows(first);
  substitute(lower.bottomRightCorner(rest, rest), x.bottomRows(rest));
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
  substitute(a, x);
  if (!isTame(x)) return false;
  store(x, outputs[0]);
  return true;
}

bool findLu(Operands inputs, Operands outputs, Attributes /*attributes*/) {
  MatrixXd a = loaded(inputs[0]);
  if (!isTame(a)) return false;
  const Eigen::PartialPivLU<Eigen::Ref<MatrixXd>> factors(a);
  if (!isTame(a)) return false;
  store(a, outputs[0]);
  double zero = 0;
  const double one = 1;
  const Grid& permutation = outputs[1].grid;
  copyGrid(permutation, {reinterpret_cast<std::byte*>(&zero), 0, 0}, a.rows(), a.rows(), sizeof zero);
  for (int64_t column = 0; column < a.rows(); ++column)
    std::memcpy(permutation.from(factors.permutationP().indices()[column], column).data, &one, sizeof one);
  store(MatrixXd::Constant(1, 1, static_cast<double>(factors.permutationP().determinant())), outputs[2]);
  return true;
}

bool findCholesky(Operands inputs, Operands outputs, Attributes /*attributes*/) {
  constexpr int64_t kBlock = 32;
  MatrixXd a = lowerTriangleOf(inputs[0]);
  if (!isTame(a)) return false;
  // Eigen's own blocks would not use Foothill's products.
  for (int64_t first = 0; first < a.rows(); first += kBlock) {
    const int64_t rows = a.rows() - first, width = std::min(kBlock, rows);
    auto panel = a.block(first, first, rows, width);
    panel.noalias() -= a.bottomLeftCorner(rows, first) * a.block(first, 0, width, first).transpose();
    const Eigen::LLT<MatrixXd> corner(panel.topRows(width));
    if (corner.info() != Eigen::Success) return false;
    panel.topRows(width) = corner.matrixL();
    corner.matrixU().solveInPlace<Eigen::OnTheRight>(panel.bottomRows(rows - width));
  }
  store(a, outputs[0]);
  return true;
}

bool findQr(Operands inputs, Operands outputs, Attributes /*attributes*/) {
  MatrixXd a = loaded(inputs[0]);
  if (!isTame(a)) return false;
  // Eigen's own blocks are so wide that joining their reflections takes a quarter of the time.
  const int64_t count = std::min(a.rows(), a.cols()), block = count < 200 ? 12 : 24;
  Eigen::VectorXd scales(count);
  Eigen::internal::householder_qr_inplace_blocked<MatrixXd, Eigen::VectorXd>::run(a, scales, block);
  MatrixXd q = MatrixXd::Identity(a.rows(), outputs[0].columns);
  for (int64_t first = (count - 1) / block * block; first >= 0; first -= block) {
    const int64_t rows = a.rows() - first, width = std::min(block, count - first);
    auto changed = q.block(first, first, rows, q.cols() - first);
    Eigen::internal::apply_block_householder_on_the_left(changed, a.block(first, first, rows, width),
                                                         scales.segment(first, width), true);
  }
  store(q, outputs[0]);
  store(a.triangularView<Eigen::Upper>(), outputs[1]);
  return true;
}

bool findSvd(Operands inputs, Operands outputs, Attributes /*attributes*/) {
  const MatrixXd a = loaded(inputs[0]);
  if (!isTame(a)) return false;
  const bool complete = outputs[0].columns > a.cols();
  Eigen::BDCSVD<MatrixXd> factors;
  factors.setSwitchSize(8);  // its Jacobi method is slow on larger blocks
  try {
    factors.compute(a, (complete ? Eigen::ComputeFullU : Eigen::ComputeThinU) | Eigen::ComputeThinV);
  } catch (const std::domain_error&) {
    return false;
  }
  if (factors.info() != Eigen::Success || !reproduce(a, factors.matrixU(), factors.singularValues(), factors.matrixV()))
    return false;
  store(factors.matrixU(), outputs[0]);
  store(factors.singularValues().transpose(), outputs[1]);
  store(factors.matrixV(), outputs[2]);
  return true;
}

}  // namespace foothill::kernels::cpu
