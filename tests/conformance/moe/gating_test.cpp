#include <cmath>

#include "tests/support/harness.h"
#include "tests/support/named.h"

namespace foothill::test {
namespace {

constexpr Tolerance kScoreTolerance = within(2e-6);

// Logits whose softmax is in proportion to the odds, and whose sigmoid is odds / (1 + odds).
HostTensor logitsOf(const std::vector<double>& odds, const Shape& shape) {
  std::vector<Number> logits;
  logits.reserve(odds.size());
  for (const double each : odds) logits.emplace_back(std::log(each));
  return f32(logits, shape);
}

Named gating(const HostTensor& x, int k) {
  return {{"x", x}, {"k", k}, {"kGroup", 1}, {"groupCount", 1}, {"routedScalingFactor", 1.0}};
}

TEST(Gating, ScoresAndWeights) {
  const Named two =
      gating(logitsOf({1, 4, 2, 3, 3, 3, 1, 3}, {2, 4}), 2).with("expertIdxOut", i32({1, 3, 0, 1}, {2, 2}));
  for (const Op& op : {OP(MoeGatingTopK), OP(MoeGatingTopKV2)}) {
    expectRow(op, two.with("yOut", f32({0.4, 0.3, 0.3, 0.3}, {2, 2})), kScoreTolerance, "the first of equals wins");
    expectRow(op, two.with({{"renorm", 1}, {"routedScalingFactor", 7.0}, {"yOut", f32({4, 3, 3.5, 3.5}, {2, 2})}}),
              kScoreTolerance, "renormalised and scaled");
  }
  const Named sigmoid = two.with({{"normType", 1},
                                  {"eps", 0.5},
                                  {"yOut", f32({0.8 / 2.05, 0.75 / 2.05, 0.375, 0.375}, {2, 2})},
                                  {"normOut", f32({0.5, 0.8, 2.0 / 3, 0.75, 0.75, 0.75, 0.5, 0.75}, {2, 4})}});
  for (const bool flag : {true, false}) expectRow(OP(MoeGatingTopK), sigmoid.with("outFlag", flag), kScoreTolerance);
  expectRow(OP(MoeGatingTopK),
            two.with({{"bias", f32({0, 0, 1, 0})},
                      {"expertIdxOut", i32({2, 1, 2, 0}, {2, 2})},
                      {"yOut", f32({0.2, 0.4, 0.1, 0.3}, {2, 2})}}),
            kScoreTolerance, "the bias ranks, but does not weigh");
}

TEST(Gating, Groups) {
  // The first group has the best expert, and the second the best two.
  const Named groups = gating(logitsOf({1, 7, 2, 5, 1, 4}, {1, 6}), 2).with("groupCount", 2);
  expectRow(OP(MoeGatingTopK), groups.with({{"yOut", f32({0.35, 0.1}, {1, 2})}, {"expertIdxOut", i32({1, 2}, {1, 2})}}),
            kScoreTolerance);
  const Named byTwo = groups.with({{"groupSelectMode", 1},
                                   {"bias", f32({0, 0, 0, 0, 0, 0.01})},
                                   {"yOut", f32({0.25, 0.2}, {1, 2})},
                                   {"expertIdxOut", i32({3, 5}, {1, 2})}});
  expectRow(OP(MoeGatingTopK), byTwo, kScoreTolerance);
  expectRefusal(OP(MoeGatingTopK), byTwo.with("groupCount", 4), {"groupCount is 4", "6"});
  expectRefusal(OP(MoeGatingTopK), byTwo.with("kGroup", 3), {"kGroup"});
  expectRefusal(OP(MoeGatingTopK), byTwo.with("k", 4), {"k is 4"});
}

TEST(Gating, ExpertsFromATable) {
  const Named hashed = gating(logitsOf({1, 4, 2, 3, 3, 3, 1, 3}, {2, 4}), 2)
                           .with({{"inputIds", i64({2, 0})},
                                  {"tid2eid", i32({2, 3, 1, 1, 0, 2}, {3, 2})},
                                  {"bias", f32({0, 9, 0, 0})},
                                  {"normOut", unchecked(blank(kF32, {2, 4}))},
                                  {"yOut", f32({0.1, 0.2, 0.1, 0.3}, {2, 2})},
                                  {"expertIdxOut", i32({0, 2, 2, 3}, {2, 2})}});
  expectRow(OP(MoeGatingTopKV2), hashed, kScoreTolerance);
  expectRow(
      OP(MoeGatingTopKV2),
      hashed.with({{"x", full(kF16, {2, 4}, 3)}, {"bias", full(kF16, {4}, 1)}, {"yOut", full(kF16, {2, 2}, 0.25)}}));
}

// Against central differences of the formula.
TEST(Gating, Gradient) {
  using Row = std::array<double, 4>;
  constexpr Row kLogits{0.3, -1, 2, 0.5};
  constexpr double kEps = 0.125;
  for (const auto& [normType, renorm] : {std::pair(1, 0), std::pair(0, 0), std::pair(0, 1)}) {
    const bool isSigmoid = normType == 1;
    const bool divides = isSigmoid || renorm == 1;
    const auto score = [&](const Row& x, size_t e) {
      const double total = std::exp(x[0]) + std::exp(x[1]) + std::exp(x[2]) + std::exp(x[3]);
      return std::exp(x[e]) / (isSigmoid ? 1 + std::exp(x[e]) : total);
    };
    const auto loss = [&](size_t e, double step) {
      Row x = kLogits;
      x[e] += step;
      return 2.5 * (3 * score(x, 2) - score(x, 3)) / (divides ? score(x, 2) + score(x, 3) + kEps : 1);
    };
    std::vector<Number> scores;
    std::vector<Number> slopes;
    for (size_t e = 0; e < kLogits.size(); ++e) {
      scores.emplace_back(score(kLogits, e));
      slopes.emplace_back((loss(e, 1e-5) - loss(e, -1e-5)) / 2e-5);
    }
    expectRow(OP(MoeGatingTopKBackward),
              {f32(scores, {1, 4}), f32({3, -1}, {1, 2}), i32({2, 3}, {1, 2}), renorm, normType, 2.5, kEps,
               f32(slopes, {1, 4})},
              kScoreTolerance);
  }
  expectRow(OP(MoeGatingTopKBackward), {f32({0.5, 0.5}, {1, 2}), bf16({8, 0}, {1, 2}), i32({1, 0}, {1, 2}), 0, 1, 1.0,
                                        0.0, bf16({-1, 1}, {1, 2})});
}

TEST(Gating, Softmax) {
  const Shape chosen{1, 3, 2};
  const Named three{{"x", logitsOf({1, 4, 5, 6, 2, 2, 2, 5, 3}, {1, 3, 3})},
                    {"finished", bools({0, 0, 1}, {1, 3})},
                    {"k", 2},
                    {"yOut", f32({0.5, 0.4, 0.6, 0.2, 0.5, 0.3}, chosen)},
                    {"expertIdxOut", i32({2, 1, 0, 1, 3, 3}, chosen)}};
  expectRow(OP(MoeGatingTopKSoftmax), three.with("rowIdxOut", i32({0, 3, 1, 4, 2, 5}, chosen)), kScoreTolerance);
  expectRow(OP(MoeGatingTopKSoftmaxV2),
            three.with({{"outputSoftmaxResultFlag", true},
                        {"softmaxResultOut", f32({0.1, 0.4, 0.5, 0.6, 0.2, 0.2, 0.2, 0.5, 0.3}, {1, 3, 3})}}),
            kScoreTolerance);
  expectRow(OP(MoeGatingTopKSoftmaxV2),
            three.with({{"renorm", 1}, {"yOut", f32({5.0 / 9, 4.0 / 9, 0.75, 0.25, 0.625, 0.375}, chosen)}}),
            kScoreTolerance);
  expectRefusal(OP(MoeGatingTopKSoftmaxV2), three.with("k", 4), {"k is 4"});
}

TEST(Gating, Replicas) {
  const Named replicas{{"expertIds", i32({0, 1, 2, 1, 2, 0}, {3, 2})},
                       {"eplbTable", i32({1, 10, 0, 0, 2, 20, 21, 0, 3, 30, 31, 32}, {3, 4})},
                       {"balancedActiveMask", full(kBool, {3, 2}, 1)}};
  const Named byRank = replicas.with(
      {{"localRankId", 4}, {"worldSize", 8}, {"balancedExpertIds", i32({10, 21, 31, 21, 31, 10}, {3, 2})}});
  expectRow(OP(MoeUpdateExpert), byRank);
  expectRow(OP(MoeUpdateExpert), byRank.with({{"localRankId", 7},
                                              {"expertIds", full(kI64, {3, 2}, 2)},
                                              {"balancedExpertIds", full(kI64, {3, 2}, 32)}}));
  expectRow(OP(MoeUpdateExpert),
            replicas.with({{"balanceMode", 1},
                           {"localRankId", -1},
                           {"worldSize", -1},
                           {"expertScales", f32({3, 1, 7, 1, 1, 1}, {3, 2})},
                           {"pruningThreshold", f32({0.5, 0.25})},
                           {"activeMask", bools({1, 1, 0})},
                           {"balancedExpertIds", i32({10, 20, 31, 21, 32, 10}, {3, 2})},
                           {"balancedActiveMask", bools({1, 1, 1, 0, 0, 0}, {3, 2})}}),
            {}, "by token, and a scale at its threshold stays");
  expectRefusal(OP(MoeUpdateExpert), byRank.with("localRankId", 8), {"localRankId"});
}

TEST(Chip910BGating, NeedsGroupsOfThree) {
  const Named groups =
      gating(blank(kF32, {1, 6}), 1).with({{"yOut", blank(kF32, {1, 1})}, {"expertIdxOut", blank(kI32, {1, 1})}});
  expectAccepted(OP(MoeGatingTopK), groups.with("groupCount", 2));
  expectRefusal(OP(MoeGatingTopK), groups.with("groupCount", 3), {"more than 2 experts in a group"});
}

}  // namespace
}  // namespace foothill::test
