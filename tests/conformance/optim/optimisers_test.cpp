#include <cmath>

#include "tests/support/harness.h"

namespace foothill::test {
namespace {

Arg moves(double before, double after) { return becomes(f32({before}), f32({after})); }

// With betas of 1/2 and 3/4, a first gradient of 4 leaves the moments 2 and 4, and a step of lr.
TEST(Optimisers, AdamW) {
  expectRow(
      OP(ApplyAdamWV2),
      {moves(8, 6.5), moves(0, 2), moves(0, 4), nullptr, f32({4}), i64({0}), 0.5, 0.5, 0.75, 0.25, 0, false, false},
      ulps(1));
  expectRow(
      OP(ApplyAdamWV2),
      {moves(8, 8.25), moves(0, -2), moves(0, 4), moves(16, 16), f32({4}), f32({0}), 0.5, 0.5, 0.75, 0, 0, true, true},
      ulps(1), "amsgrad, maximising");
  expectRow(OP(ApplyAdamW),
            {moves(8, 6.5), moves(0, 2), moves(0, 4), f32({1}), f32({1}), f32({0.5}), f32({0.25}), f32({0.5}),
             f32({0.75}), f32({0}), f32({4}), nullptr, false, false},
            ulps(1));
  expectRow(OP(ApplyAdamW),
            {moves(8, 7.75), moves(0, 2), moves(0, 4), f32({1}), f32({1}), f32({0.5}), f32({0}), f32({0.5}),
             f32({0.75}), f32({0}), f32({4}), f32({16}), true, false},
            ulps(1), "amsgrad shortens the step, and leaves the second moment alone");
  for (const aclDataType dtype : {kF16, kBF16}) {
    const auto state = [&](double before, double after) {
      return becomes(tensorOf(dtype, {before}), tensorOf(dtype, {after}));
    };
    expectRow(OP(ApplyAdamWV2), {state(8, 7.5), state(0, 2), state(0, 4), state(1, 4), tensorOf(dtype, {4}), i64({0}),
                                 0.5, 0.5, 0.75, 0, 0, true, false});
  }
  expectRefusal(OP(ApplyAdamWV2),
                {any(kF32), any(kF32), any(kF32), f32({1, 2}), any(kF32), i64({0}), 1, 0, 0, 0, 0, false, false},
                kInvalid, {"maxGradNorm", "[2]"});
  expectRefusal(OP(ApplyAdamWV2),
                {any(kF32), any(kF32), any(kF32), nullptr, any(kF32), i64({0}), 1, 0, 0, 0, 0, true, false}, kNull,
                {"amsgrad"});
}

TEST(Optimisers, Sgd) {
  expectRow(OP(FusedSgd), {listOf({moves(8, 3)}), listOf({moves(8, 4)}), listOf({moves(4, 10)}), f32({2}), 0.5, 0.5,
                           0.5, 0, false, false, false});
  expectRow(OP(FusedSgd),
            {listOf({moves(8, 9)}), listOf({moves(2, 2)}), nullptr, nullptr, 0, 0, 0.5, 0, false, true, true});
  expectRefusal(OP(FusedSgd),
                {listOf({any(kF32)}), listOf({any(kF32)}), nullptr, nullptr, 0, 0.5, 0.5, 0, false, false, false},
                kInvalid, {"momentum is 0.5"});
}

TEST(Adam, WithGivenPowers) {
  // The moments become 3 and 16, and the rate is 2 * sqrt(1 - 0.75) / (1 - 0.5).
  for (const bool nesterov : {false, true}) {
    expectRow(OP(ApplyAdam),
              {moves(10, 10 - 2 * (nesterov ? 3.5 : 3) / (4 + 4)), moves(2, 3), moves(16, 16), f32({0.5}), f32({0.75}),
               f32({2}), f32({0.5}), f32({0.25}), f32({4}), f32({4}), false, nesterov});
  }
}

TEST(Adam, Fused) {
  const auto one = [](double before, double after) { return listOf({moves(before, after)}); };
  const Arg second = listOf({f32({1})});
  // The slope is -(-4 / 2) + 8 / 4, and the corrections are 1 - 0.5^2 and 1 - 0.75^2.
  const auto stepped = [](double variance) { return 8 - 2 * (3 / 0.75) / (std::sqrt(variance / 0.4375) + 1); };
  const auto half = [](double before, double after) { return listOf({becomes(f16({before}), f16({after}))}); };
  expectRow(OP(FusedAdam),
            {half(8, stepped(7)), half(-4, -4), half(2, 3), half(4, 7), half(1, 7), second, nullptr, nullptr, 2, 0.5,
             0.75, 0, 1, true, true},
            ulps(1));
  expectRow(OP(FusedAdam),
            {one(8, stepped(9)), one(-4, -2), one(2, 3), one(4, 7), one(9, 9), second, f32({2}), f32({0}), 2, 0.5, 0.75,
             0.25, 1, true, true},
            ulps(2));
  expectRow(OP(FusedAdam),
            {one(8, stepped(7)), one(4, 4), one(2, 3), one(4, 7), nullptr, second, nullptr, nullptr, 2, 0.5, 0.75, 0, 1,
             false, false},
            ulps(2));
  expectRow(OP(FusedAdam),
            {one(8, 8), one(kInf, kInf), one(2, 2), one(4, 4), one(1, 1), second, f32({2}), f32({1}), 2, 0.5, 0.75, 0,
             1, true, false},
            "an overflow skips the step");
}

TEST(LossScale, AnOverflowIsFoundAndNeverForgotten) {
  const Op op = OP(ForeachNonFiniteCheckAndUnscale);
  expectRow(op, {listOf({moves(8, 2), moves(kInf, kInf)}), moves(0, 1), f32({0.25})});
  expectRow(op, {listOf({moves(8, 2)}), moves(0, 0), f32({0.25})});
  expectRow(op, {listOf({moves(8, 2)}), moves(1, 1), f32({0.25})});
}

TEST(LossScale, GrowsAndShrinks) {
  const auto expectUpdate = [](double scale, int steps, int found, double newScale, int newSteps) {
    expectRow(OP(AmpUpdateScale),
              {f32({scale}), i32({steps}), f32({found}), 2, 0.25, 3, f32({newScale}), i32({newSteps})});
  };
  expectUpdate(8, 1, 0, 8, 2);
  expectUpdate(8, 2, 0, 16, 0);
  expectUpdate(8, 2, 1, 2, 0);
  expectUpdate(3e38, 2, 0, 3e38, 0);
}

}  // namespace
}  // namespace foothill::test
