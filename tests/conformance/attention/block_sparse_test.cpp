#include "tests/conformance/attention/attending.h"

namespace foothill::test {
namespace {

// Some blocks of queries choose nothing, and none chooses the second block of keys, which holds NaN.
void expectBlockSparse(Attending a, const std::string& layout, int64_t rows, int64_t columns) {
  const Field chosen = [x = seededField(9)](int64_t n, int64_t h, int64_t i, int64_t j) {
    return j != 1 && x(n, h, i, j) > -0.5;
  };
  a.hidden = [=](int64_t n, int64_t h, int64_t i, int64_t j) { return chosen(n, h, i / rows, j / columns) == 0; };
  const Attended want = attended(a);
  const auto spoilt = [=](const Field& x) {
    return [=](int64_t n, int64_t h, int64_t j, int64_t d) { return j / columns == 1 ? kNaN : x(n, h, j, d); };
  };
  const Shape blocks{std::ssize(a.queries), a.heads, std::ranges::max(a.queries) / rows + 1,
                     std::ranges::max(a.keys) / columns + 1};
  Attending inSingles = a;
  inSingles.dtype = kF32;
  const Named both{{"query", a.ofQueries(layout, a.q, a.depth, kNaN)},
                   {"key", a.ofKeys(layout, spoilt(a.k), a.depth, kNaN)},
                   {"value", a.ofKeys(layout, spoilt(a.v), a.width, kNaN)},
                   {"blockSparseMask", tensorOfField(kI8, blocks, chosen)},
                   {"blockShape", ints({rows, columns})},
                   {"actualSeqLengths", ints(a.queries)},
                   {"actualSeqLengthsKv", ints(a.keys)},
                   {"qInputLayout", layout.c_str()},
                   {"kvInputLayout", layout.c_str()},
                   {"numKeyValueHeads", a.groups},
                   {"scaleValue", a.scale},
                   {"preTokens", INT32_MAX},
                   {"nextTokens", INT32_MAX},
                   {"attentionOut", a.ofQueries(layout, want.out, a.width, 0)},
                   {"softmaxLse", inSingles.ofQueries(layout, want.logSum, 1, -kInf)}};
  expectRow(OP(BlockSparseAttention), both, a.tolerance());
  expectRow(OP(BlockSparseAttentionGrad),
            both.with({{"dout", a.ofQueries(layout, a.dy, a.width, kNaN)},
                       {"dq", a.ofQueries(layout, want.dq, a.depth, 0)},
                       {"dk", a.ofKeys(layout, want.dk, a.depth, 0)},
                       {"dv", a.ofKeys(layout, want.dv, a.width, 0)}}),
            a.tolerance());
  expectRefusal(OP(BlockSparseAttention), both.with("blockSparseMask", blank(kI8, {blocks[0], a.heads + 1, 9, 9})),
                {"blockSparseMask"});
}

TEST(BlockSparseAttention, SeesOnlyTheChosenBlocks) {
  expectBlockSparse({.queries = {3, 5}, .keys = {7, 4}, .depth = 3, .width = 2}, "BNSD", 2, 3);
  expectBlockSparse({.queries = {4, 0, 3}, .keys = {5, 2, 7}, .depth = 3, .width = 2}, "TND", 3, 2);
  expectBlockSparse({.queries = {2}, .keys = {3}, .heads = 1, .groups = 1, .depth = 128, .dtype = kF16}, "TND", 128,
                    128);
}

TEST(Chip910BBlockSparseAttention, NeedsWideBlocksAndPrecisionForBF16) {
  const HostTensor tokens = blank(kBF16, {1, 1, 1, 64});
  const Named plain{{"query", tokens},
                    {"key", tokens},
                    {"value", tokens},
                    {"attentionOut", tokens},
                    {"qInputLayout", "BNSD"},
                    {"kvInputLayout", "BNSD"},
                    {"numKeyValueHeads", 1},
                    {"preTokens", INT32_MAX},
                    {"nextTokens", INT32_MAX},
                    {"blockShape", ints({1, 128})},
                    {"blockSparseMask", blank(kI8, {1, 1, 1, 1})}};
  expectAccepted(OP(BlockSparseAttention), plain);
  expectRefusal(OP(BlockSparseAttention), plain.with("blockShape", ints({128, 64})), {"multiple of 128"});
  expectRefusal(OP(BlockSparseAttention), plain.with("innerPrecise", 1), {"innerPrecise"});
  expectRefusal(OP(BlockSparseAttention), plain.with("actualSeqLengths", ints({1})), {"together"});
}

}  // namespace
}  // namespace foothill::test
