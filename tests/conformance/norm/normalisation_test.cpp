#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(RmsNorm, Rows) {
  const HostTensor x = f32({2, -2, 4, 4}, {2, 2});
  const HostTensor gamma = f32({1, 3});
  const HostTensor y = f32({1, -3, 1, 3}, {2, 2});
  const HostTensor rstd = f32({0.5, 0.25}, {2, 1});
  expectRow(OP(RmsNorm),
            {f16({300, -300, 300, -300}), f16({1, 2, 0.5, 1}), 1e-6, f16({1, -2, 0.5, -1}), f32({1.0 / 300})},
            "squares past F16's range");
  expectRow(OP(RmsNorm), {x, gamma, 0.0, y, f32({0.5, 0.25})}, "rstd without its last axis");
  expectRow(OP(AddRmsNorm), {f32({1, -3, 3, 3}, {2, 2}), full(kF32, {2, 2}, 1), gamma, 0.0, y, rstd, x});
  expectRow(OP(AddRmsNorm), {x, x, f32({1, 3}, {1, 2}), 0.0, y, nullptr, nullptr});
  expectRow(OP(AddRmsNormBias), {f32({1, -3, 3, 3}, {2, 2}), full(kF32, {2, 2}, 1), gamma, nullptr, 0.0, y, rstd, x});
  expectRefusal(OP(AddRmsNormBias), {x, x, gamma, blank(kF32, {3}), 0.0, y, rstd, x}, kInvalid, {"beta", "[3]"});
  expectRow(OP(RmsNormGrad), {f32({4, 0, 0, 8}, {2, 2}), x, rstd, gamma, f32({1, 1, -3, 3}, {2, 2}), f32({4, 8})});
  expectRefusal(OP(RmsNorm), {x, blank(kF32, {3}), 0.0, y, rstd}, kInvalid, {"gamma", "[3]", "[2, 2]"});
}

TEST(LayerNorm, Rows) {
  const HostTensor x = f32({1e6 - 2, 1e6 + 2, 9, 1}, {2, 2});
  const HostTensor unit = f32({-1, 1, 1, -1}, {2, 2});
  const HostTensor mean = f32({1e6, 5}, {2, 1});
  const HostTensor rstd = f32({0.5, 0.25}, {2, 1});
  const HostTensor weight = f32({2, 3});
  expectRow(OP(LayerNorm), {x, ints({2}), weight, f32({10, 20}), 0.0, f32({8, 23, 12, 17}, {2, 2}), mean, rstd});
  const HostTensor bias = f32({10, 20}), y = f32({8, 23, 12, 17}, {2, 2});
  expectRow(OP(FastLayerNorm), {x, ints({2}), weight, bias, 0.0, y, mean, rstd});
  expectRow(OP(LayerNormWithImplMode), {x, ints({2}), weight, bias, 0.0, y, mean, rstd, 2});
  expectRow(OP(FastLayerNorm), {x, ints({2}), nullptr, nullptr, 0.0, unit, nullptr, nullptr});
  expectRow(OP(LayerNormWithImplMode),
            {x, ints({2}), nullptr, weight, 0.0, f32({1, 4, 3, 2}, {2, 2}), nullptr, rstd, 1});
  expectRow(OP(LayerNorm),
            {blank(kF32, {0}), ints({0}), nullptr, nullptr, 0.0, blank(kF32, {0}), f32({0}), f32({kNaN})},
            "an empty line");
  // Two elements always normalise to 1 and -1, so the input has no gradient.
  expectRow(OP(LayerNormBackward), {f32({1, 2, 3, 4}, {2, 2}), x, ints({2}), mean, rstd, weight, bias, flags({1, 1, 1}),
                                    full(kF32, {2, 2}, 0), f32({2, -2}), f32({4, 6})});
  expectRefusal(OP(LayerNorm), {x, ints({4}), nullptr, nullptr, 0.0, unit, nullptr, nullptr}, kInvalid,
                {"normalizedShape", "[4]"});
}

TEST(GroupNorm, Rows) {
  const HostTensor x = f32({1, 5, 9, 1}, {1, 4});
  const HostTensor gamma = f32({1, 2, 3, 4});
  const HostTensor mean = f32({3, 5}, {1, 2});
  const HostTensor rstd = f32({0.5, 0.25}, {1, 2});
  expectRow(OP(GroupNorm), {x, gamma, nullptr, 1, 4, 1, 2, 0.0, f32({-1, 2, 3, -4}, {1, 4}), mean, rstd});
  expectRow(OP(GroupNormBackward), {x, x, mean, rstd, gamma, 1, 4, 1, 2, flags({1, 1, 0}), full(kF32, {1, 4}, 0),
                                    f32({-1, 5, 9, -1}), nullptr});
  expectRow(OP(GroupNormBackward),
            {x, x, mean, rstd, nullptr, 1, 4, 1, 2, flags({0, 0, 1}), nullptr, nullptr, f32({1, 5, 9, 1})});
  expectRefusal(OP(GroupNormBackward),
                {x, x, mean, rstd, nullptr, 1, 4, 1, 2, flags({0, 0, 1}), nullptr, nullptr, nullptr}, kNull,
                {"gradBetaOut"});
  expectRefusal(OP(GroupNormBackward), {x, x, mean, rstd, nullptr, 1, 4, 1, 2, flags({1}), x, nullptr, nullptr},
                kInvalid, {"outputMask"});
  const HostTensor noPixels = blank(kF32, {1, 4, 0}), unknown = full(kF32, {1, 2}, kNaN), zeros = full(kF32, {4}, 0);
  expectRow(OP(GroupNormBackward),
            {noPixels, noPixels, unknown, unknown, gamma, 1, 4, 0, 2, flags({1, 1, 1}), noPixels, zeros, zeros});
  expectRow(OP(InstanceNorm),
            {f32({1, 9, 5, 1}, {1, 2, 1, 2}), f32({1, 2}), f32({0, 10}), "NHWC", 0.0, f32({-1, 12, 1, 8}, {1, 2, 1, 2}),
             f32({3, 5}, {1, 1, 1, 2}), f32({4, 16}, {1, 1, 1, 2})});
  expectRefusal(OP(GroupNorm), {x, gamma, nullptr, 1, 4, 1, 3, 0.0, x, mean, rstd}, kInvalid, {"group", "3"});
}

// Two samples of two channels.
struct Batch {
  HostTensor x = f32({1, 9, 5, 1}, {2, 2});
  HostTensor unit = f32({-1, 1, 1, -1}, {2, 2});
  HostTensor mean = f32({3, 5});
  HostTensor variance = f32({4, 16});
  HostTensor invstd = f32({0.5, 0.25});
  HostTensor grad = f32({1, 2, 3, 4}, {2, 2});
};

void expectTrainingSaves(const HostTensor& saved) {
  const Batch b;
  expectRow(OP(BatchNorm), {b.x, nullptr, nullptr, becomes(f32({1, 1}), f32({2, 3})),
                            becomes(f32({2, 2}), f32({5, 17})), true, 0.5, 0.0, b.unit, b.mean, saved});
  expectRow(OP(BatchNormBackward), {b.grad, b.x, nullptr, nullptr, nullptr, b.mean, saved, true, 0.0, flags({1, 1, 1}),
                                    full(kF32, {2, 2}, 0), f32({2, -2}), f32({4, 6})});
}

TEST(BatchNorm, TrainingSavesTheReciprocalDeviation) { expectTrainingSaves(Batch().invstd); }

TEST(Chip910BBatchNorm, TrainingSavesTheVariance) { expectTrainingSaves(Batch().variance); }

TEST(BatchNorm, InferenceFindsTheChannelsByTheFormat) {
  const Batch b;
  const auto last = [](const std::vector<Number>& values) {
    return labelled(ACL_FORMAT_NHWC, f32(values, {1, 2, 1, 2}));
  };
  expectRow(OP(BatchNorm), {last({1, 9, 5, 1}), f32({2, 1}), f32({0, 10}), becomes(b.mean, b.mean),
                            becomes(b.variance, b.variance), false, 0.5, 0.0, last({-2, 11, 2, 9}), nullptr, nullptr});
}

TEST(BatchNorm, InferenceHasAGradient) {
  const Batch b;
  expectRow(OP(BatchNormBackward), {b.grad, b.x, f32({4, 4}), b.mean, b.variance, nullptr, nullptr, false, 0.0,
                                    flags({1, 1, 1}), f32({2, 2, 6, 4}, {2, 2}), f32({2, -2}), f32({4, 6})});
}

TEST(Chip910BBatchNorm, FourAxesNeedTheLabelOfAnImage) {
  const HostTensor x = blank(kF32, {2, 2, 1, 1});
  const auto with = [&](const Arg& input) {
    return Args{input, nullptr, nullptr, nullptr, nullptr, true, 0.1, 1e-5, x, nullptr, nullptr};
  };
  expectAccepted(OP(BatchNorm), with(labelled(ACL_FORMAT_NCHW, x)));
  expectRefusal(OP(BatchNorm), with(x), kInvalid, {"input", "ND", "NCHW"});
}

TEST(BatchNorm, InSteps) {
  const Batch b;
  const HostTensor gradSum = f32({4, 6});
  const HostTensor centredSum = f32({4, -8});
  expectRow(OP(BatchNormStats), {b.x, 0.0, b.mean, b.invstd});
  expectRow(OP(BatchNormReduce), {b.x, f32({6, 10}), f32({26, 82})});
  expectRow(OP(BatchNormElemt), {b.x, nullptr, nullptr, b.mean, b.invstd, 0.0, b.unit});
  expectRow(OP(BatchNormReduceBackward),
            {b.grad, b.x, b.mean, b.invstd, nullptr, true, true, true, gradSum, centredSum, f32({2, -2}), gradSum});
  expectRow(OP(BatchNormElemtBackward), {b.grad, b.x, b.mean, b.invstd, nullptr, gradSum, centredSum, i32({2, 2}),
                                         f32({0.25, 0.25, 0.75, 0.5}, {2, 2})});
  const HostTensor weight = f32({2, 4});
  expectRow(OP(BatchNormElemt), {b.x, weight, f32({0, 10}), b.mean, b.invstd, 0.0, f32({-2, 14, 2, 6}, {2, 2})});
  expectRow(OP(BatchNormReduceBackward),
            {b.grad, b.x, b.mean, b.invstd, weight, false, true, false, nullptr, nullptr, f32({2, -2}), nullptr});
  expectRow(OP(BatchNormElemtBackward),
            {b.grad, b.x, b.mean, b.invstd, weight, gradSum, centredSum, i32({2, 2}), f32({0.5, 1, 1.5, 2}, {2, 2})});
  // Each device's variance is 16, and their means lie 3 from the whole's.
  expectRow(OP(BatchNormGatherStatsWithCounts),
            {blank(kF32, {2, 1}), f32({0, 6}, {2, 1}), f32({0.25, 0.25}, {2, 1}), becomes(f32({1}), f32({2.5})),
             becomes(f32({4}), f32({26})), 0.75, 0.0, f32({2, 2}), f32({3}), f32({0.2})},
            ulps(1));
}

TEST(BatchNorm, WritesTheStatisticsThatItUsed) {
  const Batch b;
  const Arg mean = becomes(b.mean, b.mean), variance = becomes(b.variance, b.variance);
  expectRow(OP(BatchNorm), {b.x, nullptr, nullptr, mean, variance, false, 0.5, 0.0, b.unit, b.mean, b.invstd});
  const HostTensor none = blank(kF32, {0}), noSamples = blank(kF32, {0, 2}), unknown = f32({kNaN, kNaN});
  expectRow(OP(BatchNorm), {b.x, nullptr, nullptr, mean, variance, false, 0.5, 0.0, b.unit, none, none});
  expectRow(OP(BatchNorm), {noSamples, nullptr, nullptr, mean, variance, true, 0.5, 0.0, noSamples, unknown, unknown},
            "no samples leave the running statistics alone");
}

TEST(BatchNorm, ChecksWhatCannotChangeTheResult) {
  const Batch b;
  expectRefusal(OP(BatchNormElemt), {b.x, nullptr, nullptr, b.mean, b.invstd, kNaN, b.unit}, kInvalid, {"eps"});
  expectRefusal(OP(BatchNormReduceBackward),
                {b.grad, b.x, b.mean, b.invstd, any(kF32), false, false, true, nullptr, nullptr, nullptr, b.mean},
                kInvalid, {"weight"});
}

}  // namespace
}  // namespace foothill::test
