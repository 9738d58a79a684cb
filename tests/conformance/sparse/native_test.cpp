#include "tests/conformance/sparse/formulas.h"

namespace foothill::test {
namespace {

TEST(NsaCompress, SumsTheWindowsThatFit) {
  // Windows of three tokens, two apart, in sequences of six, two and three.
  const KeyRows firsts{0, 2, 8};
  Reals x = exactReals({11, 2, 2}, 1);
  Reals weight = exactReals({3, 2}, 2);
  const Reals dy = exactReals({3, 2, 2}, 3);
  const auto sums = [&] {
    return realsFrom(12, [&](int64_t i) {
      return sumOver(3, [&](int64_t n) { return x[(firsts[i / 4] + n) * 4 + i % 4] * weight[n * 2 + i % 4 / 2]; });
    });
  };
  const Named both{{"input", singles({11, 2, 2}, x)}, {"weight", singles({3, 2}, weight)},
                   {"actSeqLen", ints({6, 8, 11})},   {"layout", "TND"},
                   {"compressBlockSize", 3},          {"compressStride", 2}};
  expectRow(OP(NsaCompress), both.with("output", singles({3, 2, 2}, sums())), kSparseTolerance);
  expectRefusal(OP(NsaCompress), both.with("output", blank(kF32, {4, 2, 2})), {"output"});
  const auto loss = [&] { return dotOf(sums(), dy); };
  const Named backward = both.with({{"outputGrad", singles({3, 2, 2}, dy)},
                                    {"inputGrad", singles({11, 2, 2}, slopesOf(loss, x))},
                                    {"weightGrad", singles({3, 2}, slopesOf(loss, weight))}});
  expectRow(OP(NsaCompressGrad), backward, kSparseTolerance);
  expectRow(OP(NsaCompressGrad),
            backward.with({{"actSeqLen", ints({2})},
                           {"outputGrad", blank(kF32, {0, 2, 2})},
                           {"inputGrad", full(kF32, {11, 2, 2}, 0)},
                           {"weightGrad", full(kF32, {3, 2}, 0)}}),
            kSparseTolerance, "no window fits");
}

TEST(NsaCompressWithCache, WritesOnlyTheWindowsThatEndNow) {
  const Named paged{{"input", f32({kNaN, kNaN, 1, 2, 3, kNaN, 4, 5}, {4, 2, 1, 1})},
                    {"weight", f32({10, 1}, {2, 1})},
                    {"slotMapping", i32({2, -1, 0})},
                    {"actSeqLen", ints({3, 1, 2})},
                    {"blockTable", i32({1, 2, 9, 9, 3, -1}, {3, 2})},
                    {"compressBlockSize", 2},
                    {"compressStride", 1},
                    {"actSeqLenType", 1},
                    {"pageBlockSize", 2},
                    {"outputCache", becomes(full(kF32, {3, 1, 1}, 7), f32({45, 7, 23}, {3, 1, 1}))}};
  expectRow(OP(NsaCompressWithCache), paged);
  expectRow(OP(NsaCompressWithCache),
            paged.with({{"compressStride", 2},
                        {"outputCache", becomes(full(kF32, {3, 1, 1}, 7), f32({45, 7, 7}, {3, 1, 1}))}}));
}

// `keys` is the shape before the heads.
Named nativeOperands(const Choosing& c, const Shape& queries, Shape keys) {
  keys.push_back(c.groups);
  return {{"query", singles(queries, c.q)},
          {"key", columnsOf(c.amidUnusedKeys(c.k), keys, 0, c.depth)},
          {"value", columnsOf(c.amidUnusedKeys(c.v), keys, 0, c.width)},
          {"scaleValue", c.scale},
          {"headNum", c.heads},
          {"layout", "TND"}};
}

TEST(NsaSelectedAttention, ReadsWholeBlocks) {
  Choosing c{{{2, 0, 1}, {0, 1}, {5, 6, 3, 4}, {3, 4}}, 8};
  const Named both = nativeOperands(c, {2, 4, 3}, {8})
                         .with({{"topkIndices", i32({1, 0, 0, -1, 1, 0, 0, 2}, {2, 2, 2})},
                                {"actualSeqQLen", ints({1, 2})},
                                {"actualSeqKvLen", ints({3, 7})},
                                {"sparseMode", 2},
                                {"selectBlockSize", 2},
                                {"selectBlockCount", 2},
                                {"attentionOut", singles({2, 4, 2}, c.out())}});
  const HostTensor max = singles({2, 4, 8}, c.maxima(8));
  const HostTensor sum = singles({2, 4, 8}, c.sums(8));
  expectRow(OP(NsaSelectedAttention), both.with({{"softmaxMaxOut", max}, {"softmaxSumOut", sum}}), kSparseTolerance);
  expectRow(OP(NsaSelectedAttentionGrad),
            both.with({{"softmaxMax", max},
                       {"softmaxSum", sum},
                       {"attentionOutGrad", singles({2, 4, 2}, c.dy)},
                       {"dqOut", singles({2, 4, 3}, c.slopes(c.q))},
                       {"dkOut", singles({8, 2, 3}, c.slopes(c.k))},
                       {"dvOut", singles({8, 2, 2}, c.slopes(c.v))}}),
            kSparseTolerance);
}

TEST(NsaSelectedAttentionInfer, FollowsATableInEachLayout) {
  const Choosing c{{{2, 6, 7}, {2}, {4}, {4}}, 8};
  const Named paged = nativeOperands(c, {2, 4, 3}, {4, 2})
                          .with({{"topkIndices", i32({1, 0, 1, -1, 0, 1, 0, -1}, {2, 2, 2})},
                                 {"blockTable", i32({3, 1, 2, -1}, {2, 2})},
                                 {"actualSeqKvLen", ints({3, 1})},
                                 {"numKeyValueHeads", 2},
                                 {"selectBlockSize", 2},
                                 {"selectBlockCount", 2},
                                 {"pageBlockSize", 2}});
  const Op& op = OP(NsaSelectedAttentionInfer);
  expectRow(op, paged.with("output", singles({2, 4, 2}, c.out())), kSparseTolerance);
  expectRow(
      op,
      paged.with(
          {{"layout", "BSND"}, {"query", singles({2, 1, 4, 3}, c.q)}, {"output", singles({2, 1, 4, 2}, c.out())}}),
      kSparseTolerance);
  expectRow(op,
            paged.with({{"layout", "BSH"},
                        {"query", singles({2, 1, 12}, c.q)},
                        {"key", singles({4, 2, 6}, c.k)},
                        {"value", singles({4, 2, 4}, c.v)},
                        {"output", singles({2, 1, 8}, c.out())}}),
            kSparseTolerance);
}

// For one group, whose compressed blocks and selected ones are each two strides long. Each query has chosen a prefix of
// its sequence, of `blocks` blocks.
HostTensor bestBlocks(const Choosing& c, const KeyRows& blocks, const std::vector<KeyRows>& forced, int64_t count) {
  Reals places;
  for (int64_t row = 0; row < c.rows; ++row) {
    const auto share = [&](int64_t key) {
      if (key >= std::ssize(c.chosen[row])) return 0.0;
      return sumOver(c.heads, [&](int64_t head) { return c.shares(row * c.heads + head)[key]; });
    };
    Reals worth =
        realsFrom(blocks[row], [&](int64_t j) { return share(2 * j) + 2 * share(2 * j + 1) + share(2 * j + 2); });
    for (const int64_t block : forced[row]) worth[block] = kInf;
    for (int64_t rank = 0; rank < count; ++rank) {
      const auto best = std::ranges::max_element(worth);
      places.push_back(rank < blocks[row] ? static_cast<double>(best - worth.begin()) : -1);
      if (rank < blocks[row]) *best = -1;
    }
  }
  return rounded(kI32, {c.rows, 1, count}, places);
}

Named twoStridesEach(int64_t count) {
  return {{"compressBlockSize", 4}, {"compressStride", 2}, {"selectBlockSize", 4}, {"selectBlockCount", count}};
}

TEST(NsaCompressAttention, RanksBlocksByTheirShares) {
  const Choosing c{{{0, 1, 2, 3, 4}, {0, 1, 2, 3, 4, 5, 6}, {7, 8, 9}, {}}, 11, 2, 1, 3, 2, 4};
  // Within each sequence, heads come before tokens.
  const auto asInTraining = [](const Reals& x) {
    const KeyRows lines{0, 2, 1, 3, 4, 5, 6, 7};
    return rounded(kF32, {4, 2, 8}, [&](int64_t i) { return x[lines[i / 8]]; });
  };
  const Named packed = nativeOperands(c, {4, 2, 3}, {11})
                           .with(twoStridesEach(3))
                           .with({{"attenMask", bools({0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0}, {2, 7})},
                                  {"actualSeqQLen", ints({2, 3})},
                                  {"actualSeqKvLen", ints({7, 10})},
                                  {"actualSelSeqKvLen", ints({4, 6})},
                                  {"sparseMode", 1},
                                  {"attentionOut", singles({4, 2, 2}, c.out())},
                                  {"softmaxMaxOut", asInTraining(c.maxima())},
                                  {"softmaxSumOut", asInTraining(c.sums())},
                                  {"topkIndicesOut", bestBlocks(c, {4, 4, 2, 0}, {{}, {}, {}, {}}, 3)}});
  const Op& op = OP(NsaCompressAttention);
  expectRow(op, packed, kSparseTolerance);
  expectRow(op,
            packed.with({{"topkMask", u8({0, 1, 0, 1, 0, 0, 0, 1}, {2, 4})},
                         {"topkIndicesOut", bestBlocks(c, {4, 4, 2, 0}, {{1, 3}, {3}, {1}, {}}, 3)}}),
            kSparseTolerance);
  expectRefusal(op, packed.with("actualSelSeqKvLen", ints({3, 5})), {"3 blocks"});
  expectRefusal(op, packed.with("attenMask", blank(kBool, {2, 6})), {"attenMask"});
  expectRefusal(op, packed.with("compressStride", 3), {"stride"});
}

TEST(NsaCompressAttentionInfer, KeepsTheFirstBlockAndTheLastTwo) {
  const Choosing c{{{12, 13, 14, 15, 4, 5, 6, 7, 16, 17}, {8, 9}}, 20, 2, 1, 3, 2, 4};
  expectRow(OP(NsaCompressAttentionInfer),
            nativeOperands(c, {2, 2, 3}, {5, 4})
                .with(twoStridesEach(5))
                .with({{"blockTable", i32({3, 1, 4, 2, -1, -1}, {2, 3})},
                       {"actualSeqKvLen", ints({10, 2})},
                       {"numKeyValueHeads", 1},
                       {"pageBlockSize", 4},
                       {"output", singles({2, 2, 2}, c.out())},
                       {"topKOutput", bestBlocks(c, {6, 2}, {{0, 4, 5}, {0, 1}}, 5)}}),
            kSparseTolerance);
}

TEST(NativeSparseAttention, TakesAModelsShapes) {
  const Named windows{
      {"weight", blank(kF16, {16, 1})}, {"actSeqLen", ints({16})}, {"compressBlockSize", 16}, {"compressStride", 16}};
  const Named whole = windows.with("input", blank(kF16, {16, 1, 16}));
  expectAccepted(OP(NsaCompress), whole.with("output", blank(kF16, {1, 1, 16})));
  expectAccepted(OP(NsaCompressGrad), whole.with({{"outputGrad", blank(kF16, {1, 1, 16})},
                                                  {"inputGrad", blank(kF16, {16, 1, 16})},
                                                  {"weightGrad", blank(kF16, {16, 1})}}));
  const Named pages{{"blockTable", i32({0}, {1, 1})}, {"pageBlockSize", 64}};
  expectAccepted(OP(NsaCompressWithCache), windows.with(pages).with({{"input", blank(kF16, {1, 64, 1, 16})},
                                                                     {"slotMapping", i32({0})},
                                                                     {"actSeqLenType", 1},
                                                                     {"outputCache", blank(kF16, {1, 1, 16})}}));
  const Named common =
      blanksOf(kF16, {1, 1, 1}, {"query", "key", "value", "attentionOut"})
          .with({{"headNum", 1},
                 {"layout", "TND"},
                 {"actualSeqKvLen", ints({1})},
                 {"selectBlockSize", 16},
                 {"selectBlockCount", 1}})
          .withIfAny({{"compressBlockSize", 16}, {"compressStride", 16}})
          .withIfAny(blanksOf(kI32, {1, 1, 1}, {"topkIndices", "topkIndicesOut"}))
          .withIfAny(blanksOf(kF16, {1, 1, 1}, {"attentionOutGrad", "dqOut", "dkOut", "dvOut"}))
          .withIfAny(blanksOf(kF32, {1, 1, 8}, {"softmaxMax", "softmaxSum", "softmaxMaxOut", "softmaxSumOut"}));
  const Named training = common.with("actualSeqQLen", ints({1}));
  expectAccepted(OP(NsaSelectedAttention), training);
  expectAccepted(OP(NsaSelectedAttentionGrad), training);
  expectAccepted(
      OP(NsaCompressAttention),
      training.with(blanksOf(kBool, {1, 1}, {"attenMask", "topkMask"})).with("actualSelSeqKvLen", ints({1})));
  const Named decoding =
      common.with(pages).with(blanksOf(kF16, {1, 64, 1}, {"key", "value"})).with("numKeyValueHeads", 1);
  expectAccepted(OP(NsaSelectedAttentionInfer), decoding);
  expectAccepted(OP(NsaCompressAttentionInfer), decoding);
}

}  // namespace
}  // namespace foothill::test
