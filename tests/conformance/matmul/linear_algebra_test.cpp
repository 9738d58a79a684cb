#include <cmath>

#include "tests/support/harness.h"

namespace foothill::test {
namespace {

constexpr Tolerance kRounded = within(1e-6);

TEST(TriangularSolve, ReadsOneTriangle) {
  const HostTensor a = f32({2, 6, 3, 4}, {2, 2});
  const HostTensor b = f32({2, 8}, {2, 1});
  expectRow(OP(TriangularSolve), {b, a, false, false, false, f32({1, 1.25}, {2, 1}), a});
  expectRow(OP(TriangularSolve), {b, a, true, false, false, f32({-5, 2}, {2, 1}), a});
  expectRow(OP(TriangularSolve), {b, a, true, true, true, f32({2, -4}, {2, 1}), nullptr});
  expectRefusal(OP(TriangularSolve), {blank(kF32, {3, 1}), a, true, false, false, b, a}, kInvalid,
                {"[3, 1]", "[2, 2]"});
}

TEST(Factorizations, Rows) {
  const HostTensor crossed = f32({0, 2, 4, 0}, {2, 2});
  const HostTensor singular = f32({1, 2, 2, 4}, {2, 2});
  expectRow(OP(Inverse), {crossed, f32({0, 0.25, 0.5, 0}, {2, 2})}, kRounded);
  expectRow(OP(Slogdet), {crossed, f32({-1}, {}), f32({std::log(8.0)}, {})}, kRounded);
  expectRow(OP(Slogdet), {singular, f32({0}, {}), f32({-kInf}, {})}, kRounded);
  expectRow(OP(Logdet), {crossed, f32({kNaN}, {})});
  expectRow(OP(LinalgCholesky), {f32({4, 2, 2, 10}, {2, 2}), true, f32({2, 1, 0, 3}, {2, 2})});
  expectRow(OP(LinalgCholesky), {singular, false, f32({1, 0, 2, kNaN}, {2, 2})}, "not positive definite");

  const HostTensor column = f32({3, 4}, {2, 1});
  expectRow(OP(Qr), {column, true, f32({-0.6, -0.8}, {2, 1}), f32({-5}, {1, 1})}, kRounded);
  expectRow(OP(LinalgQr), {column, 1, f32({-0.6, -0.8, -0.8, 0.6}, {2, 2}), f32({-5, 0}, {2, 1})}, kRounded);
  expectRow(OP(Svd), {column, false, true, f32({5}), f32({0.6, 0.8}, {2, 1}), f32({1}, {1, 1})}, kRounded);
  expectRow(OP(Svd), {crossed, true, false, f32({4, 2}), blank(kF32, {0}), blank(kF32, {0})}, kRounded);
  expectRefusal(OP(Inverse), {column, column}, kInvalid, {"self", "[2, 1]"});
}

}  // namespace
}  // namespace foothill::test
