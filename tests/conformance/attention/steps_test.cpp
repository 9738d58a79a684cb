#include <cmath>

#include "tests/support/harness.h"
#include "tests/support/named.h"
#include "tests/support/reals.h"

namespace foothill::test {
namespace {

constexpr Tolerance kStepTolerance = within(1e-6, 1e-6);

TEST(ScaledMaskedSoftmax, ForwardAndBackward) {
  const double half = std::log(3.0) / 2;
  const HostTensor mask = bools({0, 0, 1, 1, 1, 1}, {2, 3});
  const HostTensor x = f32({0, half, 9, 1, 2, 3}, {1, 1, 2, 3});
  const HostTensor y = f32({0.25, 0.75, 0, 1.0 / 3, 1.0 / 3, 1.0 / 3}, x.shape);
  expectRow(OP(ScaledMaskedSoftmax), {x, mask, 2, false, y}, kStepTolerance, "a row that is all masked is even");
  expectRow(OP(ScaledMaskedSoftmaxBackward),
            {f32({8, 4, 7, 1, 2, 3}, x.shape), y, mask, 2, false, f32({1.5, -1.5, 0, 0, 0, 0}, x.shape)},
            kStepTolerance);
  expectRefusal(OP(ScaledMaskedSoftmax), {x, mask, 2, true, y}, kInvalid, {"triangular"});
}

TEST(MaskedSoftmaxWithRelPosBias, FollowsItsFormula) {
  const Op op = OP(MaskedSoftmaxWithRelPosBias);
  const HostTensor x = eighths(kF32, {2, 2, 3, 2, 4}, 1);
  const HostTensor mask = eighths(kF32, {2, 2, 4}, 2);
  const HostTensor bias = eighths(kF32, {3, 2, 4}, 3);
  const auto want = [&](double masked) {
    const auto power = [&](int64_t i) {
      return std::exp(3 * realAt(x, i) + masked * realAt(mask, i / 24 % 2 * 8 + i % 8) + realAt(bias, i % 24));
    };
    return rounded(kF32, x.shape,
                   [&](int64_t i) { return power(i) / sumOver(4, [&](int64_t j) { return power(i / 4 * 4 + j); }); });
  };
  const Shape merged{4, 3, 2, 4};
  expectRow(op, {x, mask, bias, 3, 0, want(1)}, kStepTolerance);
  expectRow(op, {x, mask.reshaped({1, 2, 1, 2, 4}), bias.reshaped({1, 1, 3, 2, 4}), 3, 0, want(1)}, kStepTolerance);
  expectRow(
      op,
      {x.reshaped(merged), mask.reshaped({2, 1, 2, 4}), bias.reshaped({1, 3, 2, 4}), 3, 0, want(1).reshaped(merged)},
      kStepTolerance);
  expectRow(op, {x.reshaped(merged), nullptr, bias, 3, 0, want(0).reshaped(merged)}, kStepTolerance);
}

TEST(TransformBiasRescaleQkv, CutsIntoHeads) {
  const HostTensor qkv = counting(kF32, {2, 3, 24});
  const HostTensor bias = eighths(kF32, {24}, 1);
  const auto part = [&](int64_t which, double factor) {
    return rounded(kF32, {2, 2, 3, 4}, [&](int64_t i) {
      const int64_t column = which * 8 + i / 12 % 2 * 4 + i % 4;
      return (realAt(qkv, (i / 24 * 3 + i / 4 % 3) * 24 + column) + realAt(bias, column)) * factor;
    });
  };
  expectRow(OP(TransformBiasRescaleQkv), {qkv, bias, 2, part(0, 0.5), part(1, 1), part(2, 1)});
}

// Two heads of three tokens, whose statistics lie at `places` for token 0 head 0, token 0 head 1, and so on.
void expectRingJoin(const Named& layout, const Shape& shape, const Shape& statistic, const std::vector<int>& places) {
  const auto eightTimes = [&](const auto& element) {
    return rounded(kF32, statistic, [&](int64_t i) { return element(static_cast<double>(i >> 3)); });
  };
  const auto earlier = [](double place) { return 2 * std::exp(place - std::max(place, 2.5)); };
  const auto later = [](double place) { return (place + 1) * std::exp(2.5 - std::max(place, 2.5)); };
  const HostTensor first = eighths(kF32, shape, 1);
  const HostTensor second = eighths(kF32, shape, 2);
  const HostTensor joined = rounded(kF32, shape, [&](int64_t i) {
    const double place = places[i / 2];
    return (realAt(first, i) * earlier(place) + realAt(second, i) * later(place)) / (earlier(place) + later(place));
  });
  expectRow(OP(RingAttentionUpdateV2),
            layout.with({{"prevAttnOut", first},
                         {"prevSoftmaxMax", eightTimes([](double place) { return place; })},
                         {"prevSoftmaxSum", full(kF32, statistic, 2)},
                         {"curAttnOut", second},
                         {"curSoftmaxMax", full(kF32, statistic, 2.5)},
                         {"curSoftmaxSum", eightTimes([](double place) { return place + 1; })},
                         {"attnOutOut", joined},
                         {"softmaxMaxOut", eightTimes([](double place) { return std::max(place, 2.5); })},
                         {"softmaxSumOut", eightTimes([&](double place) { return earlier(place) + later(place); })}}),
            kStepTolerance);
}

TEST(RingAttentionUpdate, EachLayout) {
  expectRingJoin({{"inputLayout", "SBH"}}, {3, 1, 4}, {1, 2, 3, 8}, {0, 3, 1, 4, 2, 5});
  const Named packed{{"inputLayout", "TND"}, {"actualSeqQlen", i64({0, 1, 3})}};
  expectRingJoin(packed, {3, 2, 2}, {3, 2, 8}, {0, 1, 2, 4, 3, 5});
  expectRingJoin(packed.with("inputSoftmaxLayout", "TND"), {3, 2, 2}, {3, 2, 8}, {0, 1, 2, 3, 4, 5});
}

TEST(RingAttentionUpdate, AQueryThatSawNoKeyStaysZero) {
  const HostTensor zeros = full(kF16, {1, 1, 2}, 0);
  const HostTensor least = full(kF32, {1, 1, 1, 8}, -kInf);
  const HostTensor none = full(kF32, least.shape, 0);
  expectRow(OP(RingAttentionUpdateV2),
            {zeros, least, none, zeros, least, none, nullptr, "SBH", "", zeros, least, none});
}

TEST(AttentionUpdate, WeighsEachPart) {
  const auto rowsOf = [](const std::vector<double>& values) {
    return rounded(kF16, {3, 8}, [&](int64_t i) { return values[i / 8]; });
  };
  const Arg lse = listOf({f32({0, kInf, -kInf}), f32({std::log(3.0), 200, kInf})});
  const Arg parts = listOf({rowsOf({4, kNaN, 1}), rowsOf({8, 5, 1})});
  expectRow(OP(AttentionUpdate), {lse, parts, 1, rowsOf({7, 5, 0}), f32({std::log(4.0), 200, -kInf})}, kStepTolerance);
  expectRow(OP(AttentionUpdate), {lse, parts, 0, rowsOf({7, 5, 0}), nullptr}, kStepTolerance);
}

TEST(AdvanceStep, PlainAndSpeculative) {
  const HostTensor blocks = i64({10, 20, 30, 40, 50, 60}, {3, 2});
  const HostTensor old = i64({9, 9, 9});
  expectRow(OP(AdvanceStep), {becomes(old, i64({5, 6, 0})), i64({5, 6}, {2, 1}), becomes(old, i64({3, 5, 0})),
                              becomes(i64({3, 5, 7}), i64({4, 6, 7})),
                              becomes(old, i64({10 * 4 + 3, (20 + 2) * 4 + 1, -1})), blocks, 3, 2, 4});
  const HostTensor older = full(kI64, {6}, 9);
  expectRow(
      OP(AdvanceStepV2),
      {becomes(older, i64({1, 7, 3, 8, 5, 9})), i64({1, -1, 2, 3, 4, 5}, {3, 2}),
       becomes(i64({2, 3, 0, 1, 4, 5}), i64({3, 4, 2, 3, 6, 7})), becomes(older, i64({4, 5, 3, 4, 7, 8})),
       becomes(older, i64({43, 80, 122, 123, 242, 243})), blocks, i64({7, 8, 9}, {3, 1}), i64({0, 1, 1}), 3, 3, 4});
}

}  // namespace
}  // namespace foothill::test
