#include "tests/support/harness.h"
#include "tests/support/named.h"
#include "tests/support/reals.h"

namespace foothill::test {
namespace {

constexpr double kFusedEpsilon = 0.01;
constexpr Tolerance kNearFormula{.ulps = 1, .absolute = 2e-5};

// Each run of `width` values, centred and scaled.
struct UnitRuns {
  UnitRuns(const Reals& x, int64_t width) : means(x.size() / width) {
    for (int64_t i = 0; i < std::ssize(x); ++i) means[i / width] += x[i] / static_cast<double>(width);
    const Reals centred = realsFrom(std::ssize(x), [&](int64_t i) { return x[i] - means[i / width]; });
    scales = reciprocalRms(centred, width, kFusedEpsilon);
    values = realsFrom(std::ssize(x), [&](int64_t i) { return centred[i] * scales[i / width]; });
  }

  Reals means;
  Reals scales;
  Reals values;
};

Reals timesPlus(const Reals& x, const HostTensor& factors, const HostTensor& terms) {
  return realsFrom(std::ssize(x), [&](int64_t i) { return x[i] * realAt(factors, i) + realAt(terms, i); });
}

// The gradient of sum(dy * f(x)), by central differences.
Reals slopesOf(const std::function<Reals(const Reals&)>& f, Reals x, const HostTensor& dy) {
  constexpr double kStep = 1e-5;
  const auto lossWith = [&](int64_t place, double value) {
    std::swap(x[place], value);
    const Reals y = f(x);
    x[place] = value;
    double loss = 0;
    for (int64_t i = 0; i < std::ssize(y); ++i) loss += y[i] * realAt(dy, i);
    return loss;
  };
  return realsFrom(std::ssize(x),
                   [&](int64_t i) { return (lossWith(i, x[i] + kStep) - lossWith(i, x[i] - kStep)) / (2 * kStep); });
}

class FusedNorm : public testing::Test {
 protected:
  [[nodiscard]] HostTensor like(const Reals& values, aclDataType dtype = kF16) const {
    return rounded(dtype, shape, values);
  }
  static HostTensor column(const Reals& values) { return rounded(kF32, {3, 1}, values); }
  [[nodiscard]] HostTensor codesOfQuotient(const Reals& y, const HostTensor& scale, const HostTensor& offset) const {
    return rounded(kI8, shape, [&](int64_t i) { return y[i] / realAt(scale, i) + realAt(offset, i); });
  }
  [[nodiscard]] Reals layerNormalised(const Reals& x) const { return timesPlus(UnitRuns(x, 8).values, gamma, beta); }
  // The arguments that the gradients of the layer norms of x share.
  [[nodiscard]] Named layerGradients(const Reals& x) const {
    const UnitRuns unit(x, 8);
    const auto byColumn = [&](const Reals& factors) {
      Reals sums(8);
      for (int64_t i = 0; i < 24; ++i) sums[i % 8] += realAt(dy, i) * factors[i];
      return rounded(kF32, {8}, sums);
    };
    return {{"dy", dy},
            {"gamma", gamma},
            {"mean", column(unit.means)},
            {"rstd", column(unit.scales)},
            {"dgammaOut", byColumn(unit.values)},
            {"dbetaOut", byColumn(Reals(24, 1))}};
  }

  const Shape shape{3, 8};
  const HostTensor x1 = seeded(1, kF16, shape);
  const HostTensor x2 = seeded(2, kF16, shape);
  const HostTensor dy = seeded(3, kF16, shape);
  const HostTensor gamma = seeded(4, kF16, {8});
  const HostTensor beta = seeded(5, kF16, {8});
  const HostTensor one = f32({1});
  const HostTensor zero = f32({0});
  const Reals sum = timesPlus(realsOf(x1), one, x2);
};

TEST_F(FusedNorm, RmsNormsOfARoundedSum) {
  const Reals x = realsOf(like(sum));
  const Reals y = rmsNormalised(x, gamma, kFusedEpsilon);
  const HostTensor rstd = column(reciprocalRms(x, 8, kFusedEpsilon));
  expectRow(OP(InplaceAddRmsNorm), {becomes(x1, like(y)), becomes(x2, like(x)), gamma, kFusedEpsilon, rstd},
            kNearFormula);
  expectRow(OP(AddRmsNormBias), {x1, x2, gamma, beta, kFusedEpsilon, like(timesPlus(y, one, beta)), rstd, like(x)},
            kNearFormula);
  expectRow(OP(AddRmsNormCast), {x1, x2, gamma, kFusedEpsilon, like(y, kF32), like(y), rstd, like(x)}, kNearFormula);
}

TEST_F(FusedNorm, GemmaAddsOneToItsWeights) {
  const HostTensor weights = rounded(kF64, {8}, timesPlus(realsOf(gamma), one, one));
  expectRow(OP(GemmaRmsNorm),
            {x1, gamma, kFusedEpsilon, like(rmsNormalised(realsOf(x1), weights, kFusedEpsilon)),
             column(reciprocalRms(realsOf(x1), 8, kFusedEpsilon))},
            kNearFormula);
}

TEST_F(FusedNorm, AddLayerNorm) {
  for (const HostTensor& bias : {beta, dy}) {
    const Reals x = timesPlus(sum, one, bias);
    const UnitRuns unit(x, 8);
    expectRow(OP(AddLayerNorm),
              {x1, x2, gamma, beta, bias, kFusedEpsilon, true, like(layerNormalised(x)), column(unit.means),
               column(unit.scales), like(x)},
              kNearFormula);
  }
  const UnitRuns unit(sum, 8);
  expectRow(OP(AddLayerNorm),
            {x1, like(realsOf(x2), kF32), gamma, beta, nullptr, kFusedEpsilon, false, like(layerNormalised(sum), kF32),
             column(unit.means), column(unit.scales), nullptr},
            kNearFormula, "terms of two dtypes");

  const Reals dx = slopesOf([&](const Reals& x) { return layerNormalised(x); }, sum, dy);
  const Named call = layerGradients(sum).with({{"x1", x1}, {"x2", x2}});
  expectRow(OP(AddLayerNormGrad), call.with("dxOut", like(dx)), kNearFormula);
  expectRow(OP(AddLayerNormGrad), call.with({{"dsum", x1}, {"dxOut", like(timesPlus(dx, one, x1))}}), kNearFormula);
}

TEST_F(FusedNorm, DeepNorm) {
  const HostTensor alpha = f64({0.3});
  const Reals mixed = timesPlus(realsOf(x1), alpha, x2);
  const UnitRuns unit(mixed, 8);
  expectRow(
      OP(DeepNorm),
      {x1, x2, beta, gamma, 0.3, kFusedEpsilon, column(unit.means), column(unit.scales), like(layerNormalised(mixed))},
      kNearFormula);
  const Reals dx = slopesOf([&](const Reals& x) { return layerNormalised(timesPlus(x, alpha, x2)); }, realsOf(x1), dy);
  const Reals dgx = slopesOf([&](const Reals& x) { return layerNormalised(x); }, mixed, dy);
  expectRow(
      OP(DeepNormGrad),
      layerGradients(mixed).with({{"x", x1}, {"gx", x2}, {"alpha", 0.3}, {"dxOut", like(dx)}, {"dgxOut", like(dgx)}}),
      kNearFormula);
}

TEST_F(FusedNorm, RmsNormQuant) {
  const Reals y = timesPlus(rmsNormalised(realsOf(x1), gamma, kFusedEpsilon), one, beta);
  const HostTensor scale = f16({0.02});
  const HostTensor offset = i8({-5});
  const Named call{{"x", x1},
                   {"gamma", gamma},
                   {"beta", beta},
                   {"scale", scale},
                   {"offset", offset},
                   {"epsilon", kFusedEpsilon},
                   {"y", codesOfQuotient(y, scale, offset)}};
  expectRow(OP(RmsNormQuant), call);
  expectRow(OP(RmsNormQuantV3), call.with("divMode", true));
  expectRow(OP(RmsNormQuantV3),
            call.with({{"scale", f16({30})},
                       {"y", like(timesPlus(y, f16({30}), offset), kI8)},
                       {"outputRstd", true},
                       {"rstd", column(reciprocalRms(realsOf(x1), 8, kFusedEpsilon))}}),
            kNearFormula);

  const Named ofOnes{{"x", full(kF16, {1, 8}, 1)},
                     {"gamma", f16({1, 2, 3, 4, 5, 6, -9, 9})},
                     {"beta", full(kF16, {8}, 0)},
                     {"scale", f16({1})},
                     {"offset", i8({0})}};
  for (const Op& op : {OP(RmsNormQuant), OP(RmsNormQuantV3)}) {
    expectRow(op, ofOnes.with("y", i32({0x78654321}, {1, 1})), {}, "eight codes in a word");
    expectRow(op, ofOnes.with("y", e4m3({0x38, 0x40, 0x44, 0x48, 0x4A, 0x4C, 0xD1, 0x51}, {1, 8})));
  }
  expectRefusal(OP(RmsNormQuant), call.with("scale", f16({1, 2})), {"scale", "[2]"});
}

TEST_F(FusedNorm, AddRmsNormQuant) {
  const Reals y = rmsNormalised(sum, gamma, kFusedEpsilon);
  const HostTensor fine = seeded(6, kF32, {8}, 0.01, 0.05);
  const HostTensor large = seeded(7, kF32, {8}, 10, 50);
  const HostTensor points = counting(kI32, {8}, -4);
  const Named call{{"x1", x1},
                   {"x2", x2},
                   {"gamma", gamma},
                   {"scales1", fine},
                   {"zeroPoints1", points},
                   {"axis", -1},
                   {"epsilon", kFusedEpsilon},
                   {"divMode", true},
                   {"y1Out", codesOfQuotient(y, fine, points)},
                   {"y2Out", like(y, kI8)},
                   {"xOut", like(sum)}};
  for (const Op& op : {OP(AddRmsNormQuant), OP(AddRmsNormQuantV2)}) {
    expectRow(op, call);
    expectRow(op, call.with({{"divMode", false},
                             {"scales2", large},
                             {"zeroPoints2", points},
                             {"y1Out", like(timesPlus(y, fine, points), kI8)},
                             {"y2Out", like(timesPlus(y, large, points), kI8)}}));
    expectRow(op, call.with("y2Out", becomes(i8({9}), i8({9}))), {}, "a placeholder");
  }
  expectRow(OP(AddRmsNormQuantV2),
            call.with({{"beta", beta},
                       {"y1Out", codesOfQuotient(timesPlus(y, one, beta), fine, points)},
                       {"y2Out", nullptr},
                       {"rmsNormOut", like(y)}}),
            kNearFormula);
}

TEST_F(FusedNorm, AddRmsNormDynamicQuant) {
  const Op& op = OP(AddRmsNormDynamicQuantV2);
  const Reals y = timesPlus(rmsNormalised(sum, gamma, kFusedEpsilon), one, beta);
  const HostTensor smoothing = seeded(8, kF16, {8});
  const RowCodes plain(y, shape);
  const RowCodes smooth(timesPlus(y, smoothing, zero), shape);
  const Named call{{"x1", x1},
                   {"x2", x2},
                   {"gamma", gamma},
                   {"beta", beta},
                   {"epsilon", kFusedEpsilon},
                   {"xOut", like(sum)},
                   {"y1Out", plain.codes},
                   {"scale1Out", plain.scales},
                   {"y2Out", becomes(i8({9}, {}), i8({9}, {}))}};
  const Named both = call.with({{"smoothScale2", smoothing}, {"y2Out", smooth.codes}, {"scale2Out", smooth.scales}});
  expectRow(op, call, kNearFormula);
  expectRow(op, both.with("outputMask", flags({true, true})), kNearFormula);
  expectRow(op, both.with({{"smoothScale1", smoothing}, {"y1Out", smooth.codes}, {"scale1Out", smooth.scales}}),
            kNearFormula);
  expectRow(op,
            Named{{"x1", full(kF16, {1, 8}, 1)},
                  {"x2", full(kF16, {1, 8}, 1)},
                  {"gamma", f16({2, 4, 6, 8, 10, 12, -14, 0})},
                  {"xOut", full(kF16, {1, 8}, 2)},
                  {"y1Out", i32({0x09654321}, {1, 1})},
                  {"scale1Out", f32({2})},
                  {"y2Out", unchecked(i32({0}, {}))}},
            {}, "eight codes in a word");
  expectRefusal(op, both, {"smoothScale1"});
  expectRefusal(op, both.with("outputMask", flags({true, false})), {"smoothScale2", "outputMask"});
  expectRefusal(op, call.with("outputMask", flags({false, false})), {"neither"});
}

TEST_F(FusedNorm, RmsNormGradQuant) {
  const Reals x = realsOf(x1);
  const Reals dx = slopesOf([&](const Reals& at) { return rmsNormalised(at, gamma, kFusedEpsilon); }, x, dy);
  const Reals dgamma = slopesOf(
      [&](const Reals& at) { return rmsNormalised(x, rounded(kF64, {8}, at), kFusedEpsilon); }, realsOf(gamma), dy);
  const HostTensor scale = f32({0.03125});
  const Named call{{"dy", dy},
                   {"x", x1},
                   {"rstd", column(reciprocalRms(x, 8, kFusedEpsilon))},
                   {"gamma", gamma},
                   {"offsetX", i32({3})},
                   {"quantMode", "static"},
                   {"dxOut", codesOfQuotient(dx, scale, i32({3}))},
                   {"dgammaOut", rounded(kF32, {8}, dgamma)}};
  expectRow(OP(RmsNormGradQuant), call.with({{"scalesX", scale}, {"divMode", true}}), kNearFormula);
  expectRow(OP(RmsNormGradQuant), call.with("scalesX", f32({32})), kNearFormula);
}

TEST(GroupNormSwish, FollowsItsFormulaBothWays) {
  const Shape shape{2, 4, 3};
  const HostTensor x = seeded(1, kF32, shape);
  const HostTensor dy = seeded(2, kF32, shape);
  const HostTensor gamma = seeded(3, kF32, {4});
  const HostTensor beta = seeded(4, kF32, {4});
  // A slope of 0 halves y.
  const auto swish = [](const Reals& values, const Reals& weights, const Reals& biases, double slope) {
    const UnitRuns unit(values, 6);
    return realsFrom(24, [&](int64_t i) {
      const double y = unit.values[i] * weights[i / 3 % 4] + biases[i / 3 % 4];
      return y / (1 + std::exp(-slope * y));
    });
  };
  const Reals xs = realsOf(x);
  const Reals gammas = realsOf(gamma);
  const Reals betas = realsOf(beta);
  const auto result = [&](double slope) { return rounded(kF32, shape, swish(xs, gammas, betas, slope)); };
  const HostTensor plain = rounded(kF32, shape, timesPlus(swish(xs, gammas, betas, 0), f32({2}), f32({0})));
  const HostTensor mean = rounded(kF32, {2, 2}, UnitRuns(xs, 6).means);
  const HostTensor rstd = rounded(kF32, {2, 2}, UnitRuns(xs, 6).scales);
  expectRow(OP(GroupNormSilu), {x, gamma, beta, 2, kFusedEpsilon, result(1), mean, rstd}, kNearFormula);
  expectRow(OP(GroupNormSiluV2), {x, gamma, beta, 2, kFusedEpsilon, false, plain, mean, rstd}, kNearFormula);
  expectRow(OP(GroupNormSwish), {x, gamma, beta, 2, "NCHW", kFusedEpsilon, true, 1.5, result(1.5), mean, rstd},
            kNearFormula);
  expectRefusal(OP(GroupNormSilu), {x, gamma, beta, 3, kFusedEpsilon, x, mean, rstd}, kInvalid, {"multiple"});

  const Reals dx = slopesOf([&](const Reals& at) { return swish(at, gammas, betas, 1.5); }, xs, dy);
  const Reals dgamma = slopesOf([&](const Reals& at) { return swish(xs, at, betas, 1.5); }, gammas, dy);
  const Reals dbeta = slopesOf([&](const Reals& at) { return swish(xs, gammas, at, 1.5); }, betas, dy);
  expectRow(OP(GroupNormSwishGrad),
            {dy, mean, rstd, x, gamma, beta, 2, "NCHW", 1.5, true, true, rounded(kF32, shape, dx),
             rounded(kF32, {4}, dgamma), rounded(kF32, {4}, dbeta)},
            kNearFormula);
  expectRow(OP(GroupNormSwishGrad),
            {dy, mean, rstd, x, gamma, beta, 2, nullptr, 1.5, false, false, rounded(kF32, shape, dx), nullptr, nullptr},
            kNearFormula);
}

// The first channel has the samples 1, 3 and 2, 4, 5. The second has five of 2.
TEST(SyncBatchNormGatherStats, JoinsTheSumsOfDevices) {
  expectRow(OP(SyncBatchNormGatherStats),
            {f32({4, 4, 11, 6}, {2, 2}), f32({10, 8, 45, 12}, {2, 2}), i32({2, 3}), becomes(f32({7, 6}), f32({6, 5})),
             becomes(f32({4, 8}), f32({3.625, 6})), 0.25, 0.25, f32({3, 2}), f32({2.0 / 3, 2})},
            ulps(1));
}

}  // namespace
}  // namespace foothill::test
