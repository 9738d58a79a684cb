#include "tests/conformance/sparse/formulas.h"

namespace foothill::test {
namespace {

// Two nodes i, three k and four j, with heads of two. From i = 1, j = 2 is hidden.
struct FloydPaths {
  Reals q = exactReals({2, 3, 2}, 1);
  Reals k1 = exactReals({2, 4, 2}, 2);
  Reals v1 = exactReals({2, 4, 2}, 3);
  Reals k2 = exactReals({4, 3, 2}, 4);
  Reals v2 = exactReals({4, 3, 2}, 5);

  // Each pair of i and k is a query with four keys of its own.
  [[nodiscard]] Choosing asAttention() const {
    std::vector<KeyRows> chosen;
    for (int64_t pair = 0; pair < 6; ++pair) {
      chosen.push_back({4 * pair, 4 * pair + 1, 4 * pair + 3});
      if (pair < 3) chosen.back().push_back(4 * pair + 2);
    }
    const auto joined = [](const Reals& first, const Reals& second) {
      return realsFrom(48, [&](int64_t at) {
        const int64_t j = at / 2 % 4;
        return first[(at / 24 * 4 + j) * 2 + at % 2] + second[(j * 3 + at / 8 % 3) * 2 + at % 2];
      });
    };
    return {.chosen = chosen,
            .keyRows = 24,
            .heads = 1,
            .groups = 1,
            .depth = 2,
            .q = q,
            .k = joined(k1, k2),
            .v = joined(v1, v2)};
  }
};

TEST(FusedFloydAttention, SumsBothEdgesOfEachPath) {
  FloydPaths p;
  const Choosing c = p.asAttention();
  const Shape ofQueries{1, 1, 2, 3, 2};
  const Shape ofFirst{1, 1, 2, 4, 2};
  const Shape ofSecond{1, 1, 4, 3, 2};
  const Named both{{"query", singles(ofQueries, p.q)},
                   {"key1", singles(ofFirst, p.k1)},
                   {"value1", singles(ofFirst, p.v1)},
                   {"key2", singles(ofSecond, p.k2)},
                   {"value2", singles(ofSecond, p.v2)},
                   {"attenMask", bools({0, 0, 0, 0, 0, 0, 1, 0}, {1, 1, 2, 1, 4})},
                   {"scaleValue", c.scale}};
  const HostTensor out = singles(ofQueries, c.out());
  const HostTensor max = singles({1, 1, 2, 3, 8}, c.maxima(8));
  const HostTensor sum = singles({1, 1, 2, 3, 8}, c.sums(8));
  const Named forward = both.with({{"attentionOutOut", out}, {"softmaxMaxOut", max}, {"softmaxSumOut", sum}});
  expectRow(OP(FusedFloydAttention), forward, kSparseTolerance);
  expectRefusal(OP(FusedFloydAttention), forward.with("key2", blank(kF32, ofFirst)), {"key2"});
  const auto loss = [&] { return dotOf(p.asAttention().out(), c.dy); };
  expectRow(OP(FusedFloydAttentionGrad),
            both.with({{"dy", singles(ofQueries, c.dy)},
                       {"attentionIn", out},
                       {"softmaxMax", max},
                       {"softmaxSum", sum},
                       {"dqOut", singles(ofQueries, slopesOf(loss, p.q))},
                       {"dk1Out", singles(ofFirst, slopesOf(loss, p.k1))},
                       {"dv1Out", singles(ofFirst, slopesOf(loss, p.v1))},
                       {"dk2Out", singles(ofSecond, slopesOf(loss, p.k2))},
                       {"dv2Out", singles(ofSecond, slopesOf(loss, p.v2))}}),
            kSparseTolerance);
}

TEST(FusedFloydAttention, TakesAModelsShapes) {
  const Named all = Named{{"attenMask", blank(kBool, {1, 1, 16, 1, 128})}}
                        .withIfAny(blanksOf(kF16, {1, 1, 16, 128, 32},
                                            {"query", "key1", "value1", "attentionOutOut", "dy", "attentionIn", "dqOut",
                                             "dk1Out", "dv1Out"}))
                        .withIfAny(blanksOf(kF16, {1, 1, 128, 128, 32}, {"key2", "value2", "dk2Out", "dv2Out"}))
                        .withIfAny(blanksOf(kF32, {1, 1, 16, 128, 8},
                                            {"softmaxMax", "softmaxSum", "softmaxMaxOut", "softmaxSumOut"}));
  expectAccepted(OP(FusedFloydAttention), all);
  expectAccepted(OP(FusedFloydAttentionGrad), all);
}

}  // namespace
}  // namespace foothill::test
