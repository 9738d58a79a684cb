#include <bit>
#include <cmath>
#include <numbers>

#include "tests/support/harness.h"
#include "tests/support/named.h"

namespace foothill::test {
namespace {

TEST(FeedForward, Activations) {
  const auto sigmoid = [](double x) { return 1 / (1 + std::exp(-x)); };
  const auto gelu = [](double x) { return x * std::erfc(-x / std::numbers::sqrt2) / 2; };
  // The first product is -1 2 3 -2.
  const Named plain{
      {"x", f16({1, 2}, {1, 1, 2})}, {"weight1", f16({1, 0, 1, 0, -1, 1, 1, -1}, {2, 4})}, {"innerPrecise", 1}};
  const auto expect = [&](const char* activation, const HostTensor& weight2, double first, double second) {
    expectRow(
        OP(FFNV2),
        plain.with({{"activation", activation}, {"weight2", weight2}, {"y", f16({first, first + second}, {1, 1, 2})}}),
        ulps(2), activation);
  };
  const HostTensor ofFour = f16({1, 1, 0, 1, 0, 0, 0, 0}, {4, 2});
  expect("relu", ofFour, 0, 2);
  expect("gelu", ofFour, gelu(-1), gelu(2));
  expect("silu", ofFour, -sigmoid(-1), 2 * sigmoid(2));
  expect("fastgelu", ofFour, -sigmoid(-1.702), 2 * sigmoid(2 * 1.702));
  const HostTensor ofTwo = f16({1, 1, 0, 1}, {2, 2});
  expect("reglu", ofTwo, 0, -4);
  expect("geglu", ofTwo, 3 * gelu(-1), -2 * gelu(2));
  expect("swiglu", ofTwo, -3 * sigmoid(-1), -4 * sigmoid(2));
}

// The second of three experts gets no row.
Named threeExperts() { return {{"activation", "relu"}, {"expertTokens", ints({2, 0, 1})}}; }

TEST(FeedForward, Experts) {
  const Named experts = threeExperts().with({{"x", f16({1, -2, 3}, {3, 1})},
                                             {"weight1", f16({1, -1, 9, 9, 2, 1}, {3, 1, 2})},
                                             {"weight2", f16({1, 10, 9, 9, 1, -1}, {3, 2, 1})},
                                             {"bias1", f16({1, 0, 9, 9, 0, 2}, {3, 2})},
                                             {"bias2", f16({0.5, 9, 4}, {3, 1})},
                                             {"y", f16({2.5, 20.5, 5}, {3, 1})}});
  expectRow(OP(FFNV2), experts);
  expectRow(OP(FFNV2), experts.with({{"expertTokens", ints({2, 2, 3})}, {"tokensIndexFlag", true}}));
  expectRow(OP(FFNV2),
            experts.with({{"weight1", i8({1, -3, 9, 9, 2, 1}, {3, 1, 2})},
                          {"antiquantOffset1", f16({1, 1, 9, 9, 0, 3}, {3, 2})},
                          {"antiquantScale1", f16({0.5, 0.5, 9, 9, 1, 0.25}, {3, 2})},
                          {"weight2", i8({0, 9, 9, 9, 2, -2}, {3, 2, 1})},
                          {"antiquantOffset2", f16({1, 9, 0}, {3, 1})},
                          {"antiquantScale2", f16({1, 9, 0.5}, {3, 1})}}),
            {}, "the same weights as codes");
  expectRefusal(OP(FFNV2), experts.with("expertTokens", ints({2, 0, 0})), {"expertTokens", "3 rows"});
  expectRefusal(OP(FFNV2), experts.with({{"expertTokens", ints({2, 1, 3})}, {"tokensIndexFlag", true}}),
                {"running totals"});
  expectRefusal(OP(FFNV2), experts.with("scale", f32({1, 1, 1})), {"scale is given"});
}

TEST(FeedForward, Integers) {
  // The activations are 3 0, 0 20 and 100 60, and their codes 2 1, 1 11 and 127 118.
  const Named codes = threeExperts().with({{"x", i8({1, -2, 100}, {3, 1})},
                                           {"weight1", i8({4, -5, 9, 9, 2, 1}, {3, 1, 2})},
                                           {"bias1", i32({2, 0, 9, 9, 0, 20}, {3, 2})},
                                           {"deqScale1", f32({0.5, 2, 9, 9, 0.5, 0.5}, {3, 2})},
                                           {"scale", f32({0.5, 9, 2})},
                                           {"offset", f32({1, 9, -2})},
                                           {"weight2", i8({1, 10, 9, 9, 1, -1}, {3, 2, 1})},
                                           {"bias2", i32({2, 9, 1}, {3, 1})},
                                           {"deqScale2", f32({0.5, 9, 2}, {3, 1})},
                                           {"y", f16({7, 56.5, 20}, {3, 1})}});
  expectRow(OP(FFNV2), codes);
  expectRow(OP(FFNV2),
            codes.with({{"deqScale1", bf16({0.5, 2, 9, 9, 0.5, 0.5}, {3, 2})},
                        {"deqScale2", bf16({0.5, 9, 2}, {3, 1})},
                        {"scale", f32({0.5, 1, 9, 9, 2, 1}, {3, 2})},
                        {"y", bf16({7, 106.5, 140}, {3, 1})}}),
            {}, "a scale for each column");
  const auto packed = [](float scale) { return u64({std::bit_cast<uint32_t>(scale)}); };
  expectRow(OP(FFNV2), Named{{"activation", "relu"},
                             {"x", i8({6}, {1, 1})},
                             {"weight1", i8({3}, {1, 1})},
                             {"deqScale1", packed(0.5)},
                             {"scale", f32({2})},
                             {"weight2", i8({-2}, {1, 1})},
                             {"deqScale2", packed(0.25)},
                             {"y", f16({-9}, {1, 1})}});
}

// The first weight is 64 + 1/64, which F16 rounds to 64.
Named offsetTooSmallForF16(double y) {
  return {{"activation", "relu"},        {"x", f16({1}, {1, 1})},
          {"weight1", i8({64}, {1, 1})}, {"antiquantOffset1", f16({0x1p-6})},
          {"antiquantScale1", f16({1})}, {"bias1", f16({-63})},
          {"weight2", i8({1}, {1, 1})},  {"antiquantScale2", f16({1})},
          {"y", f16({y}, {1, 1})}};
}

TEST(FeedForward, KeepsItsWeightsInF32) { expectRow(OP(FFNV2), offsetTooSmallForF16(1 + 0x1p-6)); }
TEST(Chip910BFeedForward, RoundsItsWeightsToF16) { expectRow(OP(FFNV2), offsetTooSmallForF16(1)); }

TEST(Chip910BFeedForward, GatesOnlyInItsFastMode) {
  const Named plain{{"activation", "relu"},
                    {"x", bf16({3}, {1, 1})},
                    {"weight1", bf16({2}, {1, 1})},
                    {"weight2", bf16({-1}, {1, 1})},
                    {"y", bf16({-6}, {1, 1})}};
  expectRow(OP(FFNV2), plain);
  expectRefusal(OP(FFNV2), plain.with("innerPrecise", 1), {"innerPrecise is 1"});
  expectRefusal(OP(FFNV2), plain.with({{"activation", "swiglu"}, {"weight1", bf16({2, 2}, {1, 2})}}),
                {"only in FLOAT16"});
}

}  // namespace
}  // namespace foothill::test
