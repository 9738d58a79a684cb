#include <cmath>

#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(Variance, Rows) {
  const HostTensor x = f32({1, 3, 5});
  expectRow(OP(Var), {x, nullptr, true, true, f32({4})});
  expectRow(OP(Var), {f32({1e6 + 1, 1e6 - 1}), ints({0}), false, true, f32({1})}, "a large mean does not cancel");
  expectRow(OP(VarCorrection), {x, ints({0}), 4, true, f32({INFINITY})}, "no degrees of freedom");
  expectRow(OP(VarMean), {x, ints({0}), 2, true, f32({8}), f32({3})});
  expectRow(OP(Std), {x, ints({0}), 1, true, f32({2})});
  expectRow(OP(StdMeanCorrection), {f32({7}), ints({0}), 1, true, f32({NAN}), f32({7})}, "one sample");
}

TEST(Variance, OfFlatDataIsZero) {
  for (const aclDataType dtype : {kF32, kF64, kBF16}) {
    const HostTensor x = full(dtype, {70, 301}, 1000.1);
    expectRow(OP(VarMean), {x, ints({0}), 1, false, full(dtype, {301}, 0), full(dtype, {301}, 1000.1)});
    expectRow(OP(StdMeanCorrection), {x, ints({1}), 1, false, full(dtype, {70}, 0), full(dtype, {70}, 1000.1)});
  }
  expectRow(OP(VarMean), {full(kC64, {768}, {1000.1, -254.7}), nullptr, 0, true, f32({0}), c64({{1000.1, -254.7}})});
}

// 0 to n - 1 have a variance of (n^2 - 1) / 12, and so with any step. These are cut into many parts, which are joined.
TEST(Variance, OfLongRuns) {
  constexpr double kRows = 4100, kCount = kRows * 21, kFirst = 1 << 23;
  const HostTensor x = counting(kF32, {4100, 21}, 1 << 23);
  expectRowIn(kDense, OP(VarMean),
              {x, nullptr, 0, false, f64({(kCount * kCount - 1) / 12}), f64({kFirst + (kCount - 1) / 2})},
              within(0, 1e-12));
  for (const Layout layout : {kDense, kStrided}) {
    expectRowIn(layout, OP(VarCorrection),
                {x, ints({0}), 0, false, full(kF64, {21}, 21 * 21 * (kRows * kRows - 1) / 12)}, within(0, 1e-12));
  }
}

TEST(Variance, AtTheEndsOfTheRange) {
  expectRow(OP(Std), {f32({0x1p100, -0x1p100}), nullptr, 0, true, f32({0x1p100})}, "the variance is no F32");
  expectRow(OP(VarMean), {f32({kInf, 1, 1, kInf}, {2, 2}), ints({1}), 0, false, f32({kNaN, kNaN}), f32({kInf, kInf})});
}

TEST(VectorNorms, Rows) {
  expectRow(OP(Norm), {blank(kF32, {0}), -kInf, ints({0}), true, f32({kInf})}, "the least of nothing");
  const HostTensor x = f32({3, 0, -4});
  const double cases[][2] = {{2, 5}, {1, 7}, {0, 2}, {INFINITY, 4}, {-INFINITY, 0}};
  for (const auto& [order, norm] : cases) expectRow(OP(Norm), {x, order, ints({0}), true, full(kF32, {1}, norm)});
  expectRow(OP(LinalgVectorNorm), {f16({300, 400}), 2, nullptr, true, kF16, f16({500})}, "squares past F16's range");
  const HostTensor rows = f32({3, 4, 0.5, 0}, {2, 2});
  const HostTensor limited = f32({0.6, 0.8, 0.5, 0}, {2, 2});
  expectRow(OP(Renorm), {rows, 2, 0, 1, limited}, ulps(2));
  expectRow(OP(InplaceRenorm), {becomes(rows, limited), 2, 0, 1}, ulps(2));
  expectRefusal(OP(Renorm), {rows, 2, 0, -1, limited}, kInvalid, {"maxNorm"});
}

TEST(Distances, Rows) {
  const HostTensor points = f32({0, 0, 3, 4, 3, 0}, {3, 2});
  const HostTensor origin = f32({0, 0}, {1, 2});
  const HostTensor lengths = f32({0, 5, 3}, {3, 1});
  expectRow(OP(Cdist), {points, origin, 2.0, 0, lengths});
  expectRow(OP(CdistBackward),
            {full(kF32, {3, 1}, 1), points, origin, lengths, 2.0, f32({0, 0, 0.6, 0.8, 1, 0}, {3, 2})});
  expectRefusal(OP(Cdist), {points, origin, 2.0, 3, lengths}, kInvalid, {"compute_mode"});
  expectRow(OP(Pdist), {points, 2.0, f32({5, 3, 4})});
  expectRow(OP(PdistForward), {points, 1, f32({7, 3, 4})});
  expectRefusal(OP(Cdist), {points, blank(kF32, {1, 3}), 2.0, 0, lengths}, kInvalid, {"[3, 2]", "[1, 3]"});
}

// The difference is 2051, and the distance 2052.
void expectSlopeOfARoundedDistance(double slope) {
  expectRow(OP(CdistBackward), {f16({1}, {1, 1}), f16({2048}, {1, 1}), f16({-3}, {1, 1}), f16({2052}, {1, 1}), -1.0,
                                f16({slope}, {1, 1})});
}
TEST(CdistBackward, FindsTheGreatestDifferenceThoughItWasRounded) { expectSlopeOfARoundedDistance(1); }
TEST(Chip910BCdistBackward, MissesADifferenceThatWasRoundedUp) { expectSlopeOfARoundedDistance(0); }

}  // namespace
}  // namespace foothill::test
