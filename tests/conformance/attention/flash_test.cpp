#include "tests/support/harness.h"

namespace foothill::test {
namespace {

HostTensor oneHead(const std::vector<Number>& values) {
  return f32(values, {1, 1, static_cast<int64_t>(values.size()), 1});
}

Args joined(Args first, size_t nulls, const Args& last) {
  first.resize(first.size() + nulls, nullptr);
  first.insert(first.end(), last.begin(), last.end());
  return first;
}

// One query of 0 gives both keys the weight 1/2. The mask keeps only the second, and doubles it.
TEST(FlashAttentionScore, Rows) {
  const HostTensor query = oneHead({0});
  const HostTensor key = oneHead({1, 3});
  const HostTensor value = oneHead({2, 6});
  const HostTensor max = full(kF32, {1, 1, 1, 8}, 0);
  const HostTensor sum = full(kF32, {1, 1, 1, 8}, 2);
  const Args plain{query, key, value};
  const Args dropping{query, key, value, nullptr, u8({2})};
  expectRow(OP(FlashAttentionScore),
            joined(plain, 5, {1.0, 1.0, 9, 9, 1, "BNSD", 0, 0, max, sum, nullptr, oneHead({4})}));
  expectRow(OP(FlashAttentionScoreV2),
            joined(dropping, 5, {1.0, 0.5, 9, 9, 1, "BNSD", 0, 0, 1, max, sum, nullptr, oneHead({6})}));
  expectRow(OP(FlashAttentionScoreV4),
            joined(plain, 15, {1.0, 1.0, 9, 9, 1, "BNSD", 0, 0, 0, 1, "", 0, 0, max, sum, nullptr, oneHead({4})}));

  // The scores' gradients are (2 - 4) / 2 and (6 - 4) / 2.
  const Args backward{query,   key,     value, oneHead({1}), nullptr, nullptr,
                      nullptr, nullptr, max,   sum,          nullptr, oneHead({4})};
  const HostTensor dq = oneHead({2});
  const HostTensor dk = oneHead({0, 0});
  const HostTensor dv = oneHead({0.5, 0.5});
  expectRow(OP(FlashAttentionScoreGrad), joined(backward, 1, {1.0, 1.0, 9, 9, 1, "BNSD", 0, 0, dq, dk, dv, nullptr}),
            within(1e-7));
  expectRow(OP(FlashAttentionScoreGradV2),
            joined(backward, 3, {1.0, 1.0, 9, 9, 1, "BNSD", 0, 0, 1, dq, dk, dv, nullptr}), within(1e-7));
  expectRow(OP(FlashAttentionScoreGradV4),
            joined(joined(backward, 13, {1.0, 1.0, 9, 9, 1, "BNSD", "", 0, 0, 1, 0, 0, 0, dq, dk, dv}), 4, {}),
            within(1e-7));
  expectRefusal(OP(FlashAttentionScore), joined(plain, 5, {1.0, 0.5, 9, 9, 1, "BNSD", 0, 0, max, sum, nullptr, query}),
                kInvalid, {"keepProb", "dropMask"});
}

// With a zero query and the identity for values, the result is the weights after dropout. With the identity for the
// result's gradient, that of the values is their transpose.
TEST(FlashAttentionScore, ASeedMakesTheSameMaskBackward) {
  constexpr int64_t kSide = 16;
  const HostTensor zeros = full(kF32, {1, 1, kSide, kSide}, 0);
  const HostTensor rows = blank(kF32, {1, 1, kSide, 8});
  HostTensor identity = zeros;
  for (int64_t i = 0; i < kSide; ++i) identity.set(i * kSide + i, 1);
  const HostTensor weights =
      run(OP(FlashAttentionScoreV4),
          joined({zeros, zeros, identity}, 15,
                 {1.0, 0.5, 99, 99, 1, "BNSD", 0, 0, 0, 1, "", 7, 12, rows, rows, nullptr, zeros}));
  HostTensor transposed = zeros;
  int kept = 0;
  for (int64_t i = 0; i < kSide * kSide; ++i) {
    transposed.set(i % kSide * kSide + i / kSide, weights.get(i));
    kept += weights.get(i).re == 2.0 / kSide ? 1 : 0;
  }
  EXPECT_NEAR(kept, 128, 40);
  const Args options{1.0,       0.5, 99, 99, 1, "BNSD", "", 0, 0, 1, 7, 12, 0, unchecked(zeros), unchecked(zeros),
                     transposed};
  expectRowIn(kDense, OP(FlashAttentionScoreGradV4),
              joined(joined({zeros, zeros, identity, identity}, 21, options), 4, {}));
}

}  // namespace
}  // namespace foothill::test
