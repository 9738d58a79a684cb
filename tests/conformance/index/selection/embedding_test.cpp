#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(Embedding, Rows) {
  const HostTensor table = counting(kBF16, {3, 2});
  expectRow(OP(Embedding), {table, i32({2, 0}, {1, 2}), bf16({4, 5, 0, 1}, {1, 2, 2})});
  expectRow(OP(Embedding), {table, i64({1}, {}), bf16({2, 3})});
  expectFault(OP(Embedding), {table, i64({-1}), blank(kBF16, {1, 2})}, {"is -1", "0 to 2"});
}

TEST(EmbeddingDenseBackward, Rows) {
  const HostTensor grad = f32({1, 2, kNaN}, {3, 1});
  const HostTensor tokens = i64({2, 2, 0});
  expectRow(OP(EmbeddingDenseBackward), {grad, tokens, 3, -1, false, f32({kNaN, 0, 3}, {3, 1})}, "no padding");
  expectRow(OP(EmbeddingDenseBackward), {grad, tokens, 3, 0, true, f32({0, 0, 1.5}, {3, 1})}, "padding hides a NaN");
  expectRowIn(kDense, OP(EmbeddingDenseBackward),
              {full(kF16, {5000, 8}, 1), full(kI32, {5000}, 0), 1, -1, false, full(kF16, {1, 8}, 5000)});
  expectFault(OP(EmbeddingDenseBackward), {grad, tokens, 2, -1, false, blank(kF32, {2, 1})}, {"is 2"});
}

TEST(EmbeddingRenorm, Rows) {
  expectRow(OP(EmbeddingRenorm),
            {becomes(f32({6, 8, 6, 8, 0, 1}, {3, 2}), f32({3, 4, 6, 8, 0, 1}, {3, 2})), i64({0, 2, 0}), 5.0, 2.0},
            ulps(2), "a row that is named twice is scaled once");
  expectFault(OP(EmbeddingRenorm), {blank(kF32, {0, 2}), i64({0}), 5.0, 2.0}, {"axis is empty"});
}

TEST(EmbeddingBag, Rows) {
  const HostTensor table = f32({1, -2, -4}, {3, 1});
  const HostTensor tokens = i64({0, 2, 1, 2});
  const HostTensor offsets = i32({0, 2, 2});
  const HostTensor owners = i64({0, 0, 2, 2});
  const HostTensor none = blank(kI64, {0});
  expectRow(OP(EmbeddingBag),
            {table, tokens, offsets, false, 0, false, f32({1, 2, 3, 4}), false, -1, f32({-7, 0, -22}, {3, 1}), none,
             i64({2, 0, 2}), none},
            "a weighted sum");
  expectRow(OP(EmbeddingBag),
            {table, tokens, offsets, false, 1, false, nullptr, false, 1, f32({-1.5, 0, -4}, {3, 1}), owners,
             i64({2, 0, 1}), i64({0, 0, 0})},
            "a mean without padding");
  expectRow(OP(EmbeddingBag),
            {table, tokens, i32({0, 2, 2, 4}), false, 2, false, nullptr, true, -1, f32({1, 0, -2}, {3, 1}), owners,
             i64({2, 0, 2, 0}), i64({0, 0, 1}, {3, 1})},
            "a maximum");
  expectRow(OP(EmbeddingBag),
            {f32({1, kNaN}, {2, 1}), i64({1, 0, 0, 1, 0}), i32({0, 2}), false, 2, false, nullptr, false, -1,
             f32({kNaN, kNaN}, {2, 1}), none, none, i64({1, 1}, {2, 1})},
            "a maximum keeps a NaN");
  expectRow(OP(EmbeddingBag),
            {f32({kInf, 2}, {2, 1}), i64({0, 1}), i32({0}), false, 0, false, f32({0, 3}), false, 0, f32({6}, {1, 1}),
             none, none, none},
            "padding is not multiplied");
  expectFault(
      OP(EmbeddingBag),
      {table, tokens, i32({0, 3, 2}), false, 0, false, nullptr, false, -1, blank(kF32, {3, 1}), none, none, none},
      {"position 2 is -1"}, "offsets must not fall");
}

}  // namespace
}  // namespace foothill::test
