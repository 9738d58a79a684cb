// The oracle tests the distributions. These rows hold what the generator's definition fixes.
#include "tests/support/harness.h"
#include "tests/support/process.h"

namespace foothill::test {
namespace {

// Philox4x32-10 of a counter and a key of zero, as its authors publish it, is 6627e8d5 e169c58d bc57ac4c 9b00dbd8.
// These are the upper 24 bits of each: about 0.40, 0.88, 0.74 and 0.61.
const std::vector<Number> kFirstFractions{0x6627e8p-24, 0xe169c5p-24, 0xbc57acp-24, 0x9b00dbp-24};

TEST(Random, FollowsPhilox) {
  expectRow(OP(InplaceUniform), {f32(kFirstFractions), 0, 1, 0, 0});
  expectRow(OP(InplaceUniformTensor), {f32(kFirstFractions), 0, 1, i64({0}), i64({-4}), 4});
  expectRow(OP(Bernoulli), {blank(kI8, {4}), 0.7, 0, 0, i8({1, 0, 0, 1})});
  expectRow(OP(InplaceBernoulli), {bools({1, 0, 0, 0}), 0.5, 0, 0});
  expectRow(OP(BernoulliTensor), {blank(kI8, {4}), f32({0, 1, 0.7, 0.7}), 0, 0, i8({0, 1, 0, 1})});
  expectRow(OP(InplaceBernoulliTensor), {f16({1, 0, 1, 1}), f32({0.8}), 0, 0});
  expectRow(OP(SimThreadExponential), {f32({0.45934}), 1, 2, 0, 0}, within(1e-4, 0), "-log(0.39905) / 2");
  expectRow(OP(StatelessExponentialTensor), {f32({0.45934}), i64({0}), i64({4}), -4, 2}, within(1e-4, 0));
  expectRow(OP(InplaceRandom), {i32({0x8d + 10}), 10, 266, 0, 0});
  expectRow(OP(InplaceRandomTensor), {i32({0x8d + 10}), 10, 266, i64({0}), i64({0}), 0});
  expectRow(OP(InplaceRandom), {bools({1}), 0, 2, 0, 0});
  expectRow(OP(InplaceRandomTensor), {bools({1}), 0, 2, i64({0}), i64({0}), 0});
  expectRow(OP(InplaceRandomWithoutFromTo), {i32({0x6169c58d}), 0, 0});
  expectRow(OP(InplaceRandomWithoutFromToTensor), {u8({0x8d}), i64({0}), i64({0}), 0});
  expectRow(OP(Randperm), {4, 0, 0, i32({0, 1, 3, 2})},
            "0.40, 0.88, 0.74 and 0.61 of 1 to 4 places pick 0, 1, 2 and 2");
}

// sqrt(-2 log(0.39905)) cos(2 pi 0.88052) is 0.99114.
TEST(Random, Normal) {
  const Tolerance close = within(1e-3, 0);
  const HostTensor drawn = f32({11.98228});
  expectRow(OP(InplaceNormal), {drawn, 10, 2, 0, 0}, close);
  expectRow(OP(InplaceNormalTensor), {drawn, 10, 2, i64({0}), i64({0}), 0}, close);
  expectRow(OP(NormalFloatFloat), {10, 2, 0, 0, drawn}, close);
  expectRow(OP(NormalFloatTensor), {10, f32({2}), 0, 0, drawn}, close);
  expectRow(OP(NormalTensorFloat), {f32({10}), 2, 0, 0, drawn}, close);
  expectRow(OP(NormalTensorTensor), {f32({10}), f32({2}), 0, 0, drawn}, close);
}

TEST(Random, NeverDrawsAPlaceOfNoWeight) {
  const HostTensor weights = f32({0, 0, 5, 0, 0, 3, 0, 0, 0, 0}, {2, 5});
  expectRow(OP(Multinomial), {weights, 3, true, 1, 0, i64({2, 2, 2, 0, 0, 0}, {2, 3})});
  expectRow(OP(MultinomialTensor), {weights, 1, false, i64({1}), i64({0}), 0, i64({2, 0}, {2, 1})});
}

TEST(Random, WeightsMayHaveAnySize) {
  constexpr int64_t kRows = 64;
  const HostTensor least = f32({0, 0x1p-149}).repeated(kRows).reshaped({kRows, 2});
  expectRow(OP(Multinomial), {least, 1, false, 1, 0, full(kI64, {kRows, 1}, 1)});
  for (const bool replacement : {false, true}) {
    const auto draws = [&](aclDataType dtype, double weight) {
      return run(OP(Multinomial), {full(dtype, {kRows, 3}, weight), 2, replacement, 1, 0, blank(kI64, {kRows, 2})});
    };
    EXPECT_EQ(draws(kF32, 0x1p127), draws(kF32, 1));
    EXPECT_EQ(draws(kF64, 0x1p1023), draws(kF64, 1));
  }
}

// Only the cpu backend has the node that names the cause. On the others it becomes a bad index.
std::vector<std::string> causeOfFault(const std::string& position, const std::string& cause) {
  return {isReferenceBackend() || isPlugInBackend() ? position : cause};
}

TEST(Random, BadWeightsAreFaults) {
  const HostTensor out = blank(kI64, {2, 1});
  for (const bool replacement : {false, true}) {
    for (const double bad : {kNaN, kInf, -1.0}) {
      expectFault(OP(Multinomial), {f16({1, 2, 3, bad}, {2, 2}), 1, replacement, 0, 0, out},
                  causeOfFault("position 3", "the weight at position 3"));
    }
    expectFault(OP(MultinomialTensor), {f32({1, 2, 0, 0}, {2, 2}), 1, replacement, i64({0}), i64({0}), 0, out},
                causeOfFault("position 1", "row 1 are all 0"));
    expectFault(OP(Multinomial), {f32({kNaN}), 1, replacement, 0, 0, blank(kI64, {1})}, {}, "a single weight");
  }
}

TEST(Random, BadParametersInMemoryAreFaults) {
  const HostTensor out = blank(kF32, {2});
  for (const double bad : {kNaN, -0.5, 1.5}) {
    expectFault(OP(InplaceBernoulliTensor), {out, f32({1, bad}), 0, 0}, causeOfFault("position 1", "probability"));
  }
  for (const double bad : {kNaN, -0.5}) {
    expectFault(OP(NormalFloatTensor), {0, f32({0, bad}), 0, 0, out}, causeOfFault("position 1", "deviation"));
  }
}

TEST(Random, DrawsStayInTheirRange) {
  expectRow(OP(InplaceRandom), {full(kBF16, {64}, 1000), 997, 1004, 0, 0}, "its neighbours are 996 and 1004");
  expectRow(OP(InplaceRandom), {full(kBF16, {64}, -1000), -1003, -996, 0, 0});
  expectRow(OP(InplaceUniform), {f32({(0x6627e8p-23 - 1) * 0x1p127}), -0x1p127, 0x1p127, 0, 0}, "the width is no F32");
  expectRefusal(OP(InplaceRandom), {any(kBF16), 1001, 1004, 0, 0}, kInvalid, {"no whole number"});
  expectAccepted(OP(InplaceRandom), {any(kI8), -128, 128, 0, 0});
  expectRefusal(OP(InplaceRandom), {any(kI8), 0, 129, 0, 0}, kInvalid, {"to is 129", "INT8"});
  expectRefusal(OP(InplaceRandom), {any(kU8), -1, 1, 0, 0}, kInvalid, {"from is -1"});
  expectRefusal(OP(InplaceUniform), {any(kF16), 0, 70000, 0, 0}, kInvalid, {"70000", "FLOAT16"});
  expectRefusal(OP(InplaceUniform), {any(kU8), 0, 257, 0, 0}, kInvalid, {"257"});
  expectAccepted(OP(Randperm), {257, 0, 0, blank(kBF16, {257})});
  expectRefusal(OP(Randperm), {258, 0, 0, blank(kBF16, {258})}, kInvalid, {"n is 258"});
}

TEST(Random, LeakySlopes) {
  expectRow(OP(RReluWithNoise), {f32({-4, 2}), f32({0.25, 1}), 0.25, 0.25, true, 0, 0, f32({-1, 2})});
  expectRow(OP(InplaceRReluWithNoise),
            {becomes(f32({-4, 2}), f32({-2, 2})), unchecked(f32({0, 0})), 0.25, 0.75, false, 0, 0});
}

TEST(Dropout, BitsAreLowestFirstAndOneKeeps) {
  HostTensor mask = full(kU8, {16}, 0);
  mask.set(0, 0b101);
  const HostTensor x = f32({1, kInf, 3, 4});
  expectRow(OP(DropoutDoMask), {x, mask, 0.5, f32({2, 0, 6, 0})});
  expectRow(OP(DropoutBackward), {x, mask, 4, f32({4, 0, 12, 0})});
  expectRow(OP(DropoutV3Grad), {x, mask, 4, f32({4, kNaN, 12, 0})}, "it multiplies by the bit");
  expectRow(OP(Dropout), {x, 0.5, false, 0, 0, x, full(kU8, {16}, 255)});
  expectRow(OP(DropoutV3), {x, nullptr, 1, 0, 0, f32({0, 0, 0, 0}), full(kU8, {16}, 0)});
  expectRow(OP(DropoutGenMask), {ints({3, 43}), 0, 0, 0, full(kU8, {32}, 255)});
  expectRow(OP(DropoutGenMaskV2), {ints({3}), 1, 0, 0, kF16, full(kU8, {16}, 0)});
}

TEST(Dropout, ASeedInMemoryDrawsAsOneOnTheHost) {
  const HostTensor mask = run(OP(DropoutGenMask), {ints({40}), 0.5, 7, 12, blank(kU8, {16})});
  const HostTensor x = counting(kF32, {40});
  const HostTensor want = run(OP(DropoutDoMask), {x, mask, 0.5, blank(kF32, {40})});
  expectRow(OP(DropoutV3Tensor), {x, nullptr, 0.5, i64({7}), i64({8}), 4, want, mask});
}

TEST(Dropout, BitsFollowPhilox) {
  const HostTensor mask = run(OP(DropoutGenMask), {ints({4}), 0.3, 0, 0, blank(kU8, {16})});
  EXPECT_EQ(mask.bytes[0] & 0xF, 0b1001) << "the first and the fourth fraction are below 0.7";
}

TEST(Dropout, TheMaskDependsOnlyOnSeedAndOffset) {
  Call whole(OP(Dropout), {full(kF16, {10, 30}, 1), 0.5, true, 7, 12, blank(kF16, {10, 30}), blank(kU8, {48})});
  whole.run();
  const HostTensor mask = whole.results()[1];
  expectRow(OP(DropoutGenMaskV2Tensor), {ints({300}), 0.5, i64({7}), i64({8}), 4, kF32, mask});
  EXPECT_NE(run(OP(DropoutGenMask), {ints({300}), 0.5, 7, 16, blank(kU8, {48})}), mask);
  EXPECT_NE(run(OP(DropoutGenMask), {ints({300}), 0.5, 8, 12, blank(kU8, {48})}), mask);
}

// PyTorch's dropout draws a mask, but in place it calls Bernoulli with the probability of keeping.
TEST(Dropout, KeepsWhatBernoulliDraws) {
  constexpr int64_t kCount = 1100;
  for (const aclDataType dtype : {kF32, kF16, kBF16}) {
    const HostTensor kept = run(OP(InplaceBernoulli), {blank(dtype, {kCount}), 1 - 0.3, 2, 10});
    const HostTensor mask = run(OP(DropoutGenMaskV2), {ints({kCount}), 0.3, 2, 10, dtype, blank(kU8, {144})});
    expectRowIn(kDense, OP(DropoutBackward), {full(dtype, {kCount}, 1), mask, 1, kept});
    expectRowIn(kDense, OP(Dropout), {full(dtype, {kCount}, 0), 0.3, true, 2, 10, full(dtype, {kCount}, 0), mask});
  }
}

TEST(Chip910BDropout, RoundsTheChanceOfKeeping) {
  const auto maskOf = [](double prob, aclDataType dtype) {
    return run(OP(DropoutGenMaskV2), {ints({16384}), prob, 2, 10, dtype, blank(kU8, {2048})});
  };
  EXPECT_EQ(maskOf(0.1, kBF16), maskOf(1 - 0.8984375, kF32));
  EXPECT_NE(maskOf(0.1, kBF16), maskOf(0.1, kF32));
}

TEST(Random, Refusals) {
  expectRefusal(OP(InplaceUniform), {any(kF32), 2, 1, 0, 0}, kInvalid, {"from is 2"});
  expectRefusal(OP(InplaceRandom), {any(kI32), 2, 2, 0, 0}, kInvalid, {"from is 2"});
  expectRefusal(OP(InplaceNormal), {any(kF32), 0, -1, 0, 0}, kInvalid, {"std is -1"});
  expectRefusal(OP(InplaceBernoulli), {any(kF32), 1.5, 0, 0}, kInvalid, {"prob is 1.5"});
  expectRefusal(OP(Multinomial), {f32({1, 1}), 3, false, 0, 0, blank(kI64, {3})}, kInvalid, {"numsamples is 3"});
  expectRefusal(OP(InplaceRReluWithNoise), {any(kF32), any(kF32), 0.5, 0.25, true, 0, 0}, kInvalid, {"lower is 0.5"});
  expectRefusal(OP(DropoutGenMaskV2), {ints({3}), 0.5, 0, 0, kI32, blank(kU8, {16})}, kInvalid, {"probDataType"});
  expectRefusal(OP(DropoutDoMask), {any(kF32), any(kU8), 0.5, any(kF32)}, kInvalid, {"mask", "16"});
}

}  // namespace
}  // namespace foothill::test
