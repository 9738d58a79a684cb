#include "tests/conformance/sparse/formulas.h"

namespace foothill::test {
namespace {

Named flashOptions(const char* layout) {
  return Named{{"scaleValue", 0.5}, {"sparseBlockSize", 1}, {"preTokens", INT64_MAX}, {"nextTokens", INT64_MAX}}
      .withIfAny({{"layoutQuery", layout}, {"layoutKv", layout}, {"layout", layout}, {"attentionMode", 2}});
}

// The last column of the queries and keys is their rotary part. The shapes lack the last axis.
Named flashOperands(const Choosing& c, const Shape& queries, const Shape& keys) {
  return {{"query", columnsOf(c.amidIdleQueries(c.q), queries, 0, 2)},
          {"queryRope", columnsOf(c.q, queries, 2, 1)},
          {"key", columnsOf(c.amidUnusedKeys(c.k), keys, 0, 2)},
          {"keyRope", columnsOf(c.amidUnusedKeys(c.k), keys, 2, 1)},
          {"value", columnsOf(c.amidUnusedKeys(c.v), keys, 0, 2)}};
}

void expectFlashBothWays(Choosing c, const Shape& queries, const Shape& keys, const Named& more) {
  const int64_t tokens = queries[queries.size() - 2];
  Shape byGroup = queries;
  byGroup.insert(byGroup.end() - 2, c.groups);
  byGroup.back() /= c.groups;
  const Named statistics{{"softmaxMax", singles(byGroup, groupsFirst(c.maxima(), tokens, c.groups, byGroup.back()))},
                         {"softmaxSum", singles(byGroup, groupsFirst(c.sums(), tokens, c.groups, byGroup.back()))}};
  const HostTensor out = columnsOf(c.out(), queries, 0, 2);
  const Named both = flashOperands(c, queries, keys).with(more);
  const Named forward = both.with(statistics).with({{"returnSoftmaxLse", true}, {"attentionOut", out}});
  if (c.sinks.empty()) {
    expectRow(OP(SparseFlashAttention), forward, kSparseTolerance);
  } else {
    expectRow(OP(SparseFlashAttentionV2), forward.with("sinks", singles({c.heads}, c.sinks)), kSparseTolerance);
  }
  const Reals dq = c.slopes(c.q);
  const Reals dk = c.slopes(c.k);
  const Named backward = both.with({{"dOut", columnsOf(c.amidIdleQueries(c.dy), queries, 0, 2)},
                                    {"out", out},
                                    {"dQuery", columnsOf(dq, queries, 0, 2)},
                                    {"dQueryRope", columnsOf(dq, queries, 2, 1)},
                                    {"dKey", columnsOf(dk, keys, 0, 2)},
                                    {"dKeyRope", columnsOf(dk, keys, 2, 1)},
                                    {"dValue", columnsOf(c.slopes(c.v), keys, 0, 2)}});
  expectRow(OP(SparseFlashAttentionGrad), backward.with(statistics), kSparseTolerance);
  if (!c.sinks.empty()) return;
  expectRow(OP(SparseFlashAttentionGrad), backward.with(blanksOf(kF32, {0}, {"softmaxMax", "softmaxSum"})),
            kSparseTolerance, "without statistics");
}

TEST(SparseFlashAttention, ReadsTheKeysOfEachGroup) {
  const Named chosen = flashOptions("BSND").with("sparseIndices", i32({3, 1, 1, -1, 2, 2, 9, 1}, {2, 1, 2, 2}));
  Choosing c{{{3, 1}, {1}, {6, 6}, {5}}, 8};
  expectFlashBothWays(c, {2, 1, 4}, {2, 4, 2}, chosen);
  c.sinks = {0.5, -1, 2, 0};
  expectFlashBothWays(c, {2, 1, 4}, {2, 4, 2}, chosen);
}

TEST(SparseFlashAttention, CutsBlocksOfPackedSequencesAtTheDiagonal) {
  const Named packed = flashOptions("TND").with({{"sparseIndices", i32({2, 1, 2, 0, 0, 1, 0, 0}, {4, 1, 2})},
                                                 {"sparseBlockSize", 2},
                                                 {"sparseMode", 3},
                                                 {"actualSeqLengthsQuery", i32({2, 2, 3})},
                                                 {"actualSeqLengthsKv", i32({5, 6, 9})}});
  expectFlashBothWays({{{2, 3}, {4, 0, 1}, {6, 7, 8}, {}}, 10, 2, 1}, {4, 2}, {10, 1}, packed);
}

// Two sequences, of three keys and of one, in pages of two.
Named flashPages() {
  return flashOptions("BSND").with({{"layoutKv", "PA_BSND"},
                                    {"blockTable", i32({3, 1, 2, -1}, {2, 2})},
                                    {"actualSeqLengthsKv", i32({3, 1})},
                                    {"sparseIndices", i32({2, 1, 3, 0}, {2, 1, 1, 2})}});
}

TEST(SparseFlashAttention, FollowsATable) {
  const Op& op = OP(SparseFlashAttention);
  const Choosing c{{{2, 7}, {4}}, 8, 2, 1};
  const Named paged =
      flashOperands(c, {2, 1, 2}, {4, 2, 1}).with(flashPages()).with("attentionOut", singles({2, 1, 2, 2}, c.out()));
  expectRow(op, paged, kSparseTolerance);
  expectFault(op, paged.with("blockTable", i32({3, 4, 2, -1}, {2, 2})).of(op), {"4"});
  expectFault(op, paged.with("actualSeqLengthsKv", i32({5, 1})).of(op));
  expectRefusal(op, paged.with("actualSeqLengthsKv", nullptr), {"actualSeqLengthsKv"});
  expectRefusal(op, paged.with("blockTable", nullptr), {"PA_BSND"});
  expectRefusal(op, paged.with("keyRope", nullptr), {"keyRope"});
  expectRefusal(op, paged.with("sparseIndices", blank(kI32, {2, 1, 2, 2})), {"sparseIndices"});
}

TEST(KvQuantSparseFlashAttention, DecodesEachTile) {
  // Two tiles of two codes, and one rotary number.
  Choosing c{{{2, 7}, {4}}, 8, 2, 1, 5, 4};
  HostTensor keys = full(kI8, {4, 2, 1, 16}, -1);
  HostTensor values = blank(kI8, {4, 2, 1, 4});
  for (const int64_t key : {2, 4, 7}) {
    const Reals tail{c.k[key * 5 + 4], 0.25, -0.125 * static_cast<double>(key)};
    std::ranges::copy(singles({3}, tail).bytes, keys.bytes.begin() + key * 16 + 4);
    for (int64_t d = 0; d < 4; ++d) {
      keys.set(key * 16 + d, key - 2 * d);
      values.set(key * 4 + d, 3 * d - key);
      c.k[key * 5 + d] = static_cast<double>(key - 2 * d) * tail[1 + d / 2];
      c.v[key * 4 + d] = static_cast<double>(3 * d - key) * tail[1 + d / 2];
    }
  }
  const Named codes = flashPages().with({{"query", singles({2, 1, 2, 5}, c.q)},
                                         {"key", keys},
                                         {"value", values},
                                         {"keyQuantMode", 2},
                                         {"valueQuantMode", 2},
                                         {"quantScaleRepoMode", 1},
                                         {"tileSize", 2},
                                         {"ropeHeadDim", 1},
                                         {"attentionOut", singles({2, 1, 2, 4}, c.out())}});
  expectRow(OP(KvQuantSparseFlashAttention), codes, kSparseTolerance);
  expectRefusal(OP(KvQuantSparseFlashAttention), codes.with("tileSize", 4), {"tiles of 4"});
  c.sinks = {1, -0.5};
  expectRow(OP(KvQuantSparseFlashAttentionV2),
            codes.with({{"sinks", singles({2}, c.sinks)}, {"attentionOut", singles({2, 1, 2, 4}, c.out())}}),
            kSparseTolerance);

  // The codes 2 and -1, a rotary 1 in BF16, and a scale of 0.5.
  const HostTensor floats = e4m3({0x40, 0xB8, 0x80, 0x3F, 0, 0, 0, 0x3F}, {1, 1, 1, 8});
  expectRow(OP(KvQuantSparseFlashAttentionV2),
            codes.with(flashOptions("BSND"))
                .with({{"blockTable", nullptr},
                       {"actualSeqLengthsKv", nullptr},
                       {"sparseIndices", i32({0}, {1, 1, 1, 1})},
                       {"query", bf16({1, 2, 4}, {1, 1, 1, 3})},
                       {"key", floats},
                       {"value", floats},
                       {"sinks", f32({2})},
                       {"attentionOut", bf16({0.5, -0.25}, {1, 1, 1, 2})}}),
            {}, "the one score equals the sink");
}

TEST(SparseFlashAttention, TakesAModelsShapes) {
  const Named common = flashOptions("BSND").with({{"sparseIndices", blank(kI32, {1, 1, 1, 1})},
                                                  {"actualSeqLengthsQuery", i32({1})},
                                                  {"actualSeqLengthsKv", i32({1})}});
  const Named paged = common.with({{"layoutKv", "PA_BSND"}, {"blockTable", i32({0}, {1, 1})}})
                          .with("attentionOut", blank(kF16, {1, 1, 1, 512}))
                          .withIfAny({{"sinks", f32({0})}});
  const Named floats = blanksOf(kF16, {1, 16, 1, 512}, {"key", "value"})
                           .with({{"query", blank(kF16, {1, 1, 1, 512})},
                                  {"queryRope", blank(kF16, {1, 1, 1, 64})},
                                  {"keyRope", blank(kF16, {1, 16, 1, 64})}})
                           .with(blanksOf(kF32, {1, 1, 1, 1}, {"softmaxMax", "softmaxSum"}));
  for (const Op* op : {&OP(SparseFlashAttention), &OP(SparseFlashAttentionV2)}) expectAccepted(*op, paged.with(floats));
  expectAccepted(OP(SparseFlashAttentionGrad),
                 common.with(floats)
                     .with(blanksOf(kF16, {1, 1, 1, 512}, {"dOut", "out", "dQuery"}))
                     .with(blanksOf(kF16, {1, 16, 1, 512}, {"dKey", "dValue"}))
                     .with({{"dQueryRope", blank(kF16, {1, 1, 1, 64})}, {"dKeyRope", blank(kF16, {1, 16, 1, 64})}}));
  const Named codes = blanksOf(kI8, {1, 16, 1, 656}, {"key", "value"})
                          .with({{"query", blank(kF16, {1, 1, 1, 576})},
                                 {"keyQuantMode", 2},
                                 {"valueQuantMode", 2},
                                 {"quantScaleRepoMode", 1},
                                 {"tileSize", 128},
                                 {"ropeHeadDim", 64}});
  for (const Op* op : {&OP(KvQuantSparseFlashAttention), &OP(KvQuantSparseFlashAttentionV2)}) {
    expectAccepted(*op, paged.with(codes));
  }
}

}  // namespace
}  // namespace foothill::test
