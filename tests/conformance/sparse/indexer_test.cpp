#include <utility>

#include "tests/conformance/sparse/formulas.h"

namespace foothill::test {
namespace {

Shape followedBy(Shape shape, const Shape& rest) {
  shape.insert(shape.end(), rest.begin(), rest.end());
  return shape;
}

Named indexerOptions(const char* layout, int64_t mode) {
  return Named{{"sparseMode", mode}, {"preTokens", INT64_MAX}, {"nextTokens", INT64_MAX}}.withIfAny(
      {{"layoutQuery", layout}, {"layoutKey", layout}, {"layout", layout}});
}

// The shapes are those before the heads.
Named indexerOperands(const Choosing& c, const Shape& queries, const Shape& keys, const std::string& suffix = "") {
  return {{"query" + suffix, singles(followedBy(queries, {c.heads, c.depth}), c.amidIdleQueries(c.q))},
          {"key" + suffix, singles(followedBy(keys, {c.groups, c.depth}), c.amidUnusedKeys(c.k))},
          {"weights", singles(followedBy(queries, {c.heads}), c.amidIdleQueries(c.weights))}};
}

Named indexerSlopes(Choosing& c, const std::function<double()>& loss, const Shape& queries, const Shape& keys,
                    const std::string& suffix = "") {
  return {{"dQuery" + suffix, singles(followedBy(queries, {c.heads, c.depth}), slopesOf(loss, c.q))},
          {"dKey" + suffix, singles(followedBy(keys, {c.groups, c.depth}), slopesOf(loss, c.k))},
          {"dWeights", singles(followedBy(queries, {c.heads}), slopesOf(loss, c.weights))}};
}

// Each query has chosen all that it sees, in order.
Named bestOf(const Choosing& c, const Shape& queries, int64_t count) {
  Reals places;
  Reals values;
  for (int64_t choice = 0; choice < std::ssize(c.chosen); ++choice) {
    Reals scores = c.indexScores(choice);
    for (int64_t rank = 0; rank < count; ++rank) {
      const bool exists = rank < std::ssize(scores);
      const auto best = std::ranges::max_element(scores);
      places.push_back(exists ? static_cast<double>(best - scores.begin()) : -1);
      values.push_back(exists ? std::exchange(*best, -kInf) : -kInf);
    }
  }
  const Shape shape = followedBy(queries, {c.groups, count});
  return Named{{"sparseCount", count}, {"sparseIndicesOut", rounded(kI32, shape, places)}}.withIfAny(
      {{"returnValues", true}, {"sparseValuesOut", singles(shape, values)}});
}

// Two sequences of room for two queries and four keys. The second has one query and two keys.
Choosing paddedChoices(int64_t heads = 3, int64_t groups = 1) {
  std::vector<KeyRows> chosen;
  for (const KeyRows& own : std::vector<KeyRows>{{0, 1, 2}, {0, 1, 2, 3}, {4, 5}, {}}) {
    chosen.insert(chosen.end(), static_cast<size_t>(groups), own);
  }
  return {chosen, 8, heads, groups};
}

TEST(LightningIndexer, RanksWhatEachQuerySees) {
  const Op& op = OP(LightningIndexer);
  const Choosing whole{{{0, 1, 2}, {0, 1, 2}}, 3};
  expectRow(op, indexerOptions("BSND", 0).with(indexerOperands(whole, {1, 1}, {1, 3})).with(bestOf(whole, {1, 1}, 2)),
            kSparseTolerance);
  const Choosing padded = paddedChoices();
  const Named causal = indexerOptions("BSND", 3)
                           .with(indexerOperands(padded, {2, 2}, {2, 4}))
                           .with({{"actualSeqLengthsQuery", i32({2, 1})}, {"actualSeqLengthsKey", i32({4, 2})}});
  for (const int64_t count : {3, 5}) expectRow(op, causal.with(bestOf(padded, {2, 2}, count)), kSparseTolerance);
  expectFault(op, causal.with(bestOf(padded, {2, 2}, 3)).with("actualSeqLengthsQuery", i32({2, -1})).of(op));
  const Choosing packed{{{0, 1}, {2, 3}, {2, 3, 4}}, 6, 3, 1};
  expectRow(op,
            indexerOptions("TND", 3)
                .with(indexerOperands(packed, {3}, {6}))
                .with(bestOf(packed, {3}, 3))
                .with({{"actualSeqLengthsQuery", i32({1, 3})}, {"actualSeqLengthsKey", i32({2, 5})}}),
            kSparseTolerance);
}

TEST(QuantLightningIndexer, ScalesTheCodesOfPages) {
  Choosing c{{{6, 7}, {6, 7, 2}, {4}}, 8, 3, 1};
  const Reals queryScales = exactReals({3, 3}, 6);
  const Reals keyScales = exactReals({8}, 7);
  const HostTensor query = rounded(kI8, {3, 3, 3}, [&](int64_t i) { return c.q[i] * 64; });
  const HostTensor key = rounded(kI8, {4, 2, 1, 3}, [&](int64_t i) { return c.k[i] * 64; });
  for (size_t i = 0; i < c.q.size(); ++i) c.q[i] *= 64 * queryScales[i / 3];
  for (size_t i = 0; i < c.k.size(); ++i) c.k[i] *= 64 * keyScales[i / 3];
  expectRow(OP(QuantLightningIndexer), indexerOptions("TND", 3)
                                           .with(bestOf(c, {3}, 2))
                                           .with({{"layoutKey", "PA_BSND"},
                                                  {"query", query},
                                                  {"key", key},
                                                  {"weights", singles({3, 3}, c.weights)},
                                                  {"queryDequantScale", singles({3, 3}, queryScales)},
                                                  {"keyDequantScale", singles({4, 2, 1}, c.amidUnusedKeys(keyScales))},
                                                  {"blockTable", i32({3, 1, 2, -1}, {2, 2})},
                                                  {"actualSeqLengthsQuery", i32({2, 3})},
                                                  {"actualSeqLengthsKey", i32({3, 1})}}));
  expectRow(OP(QuantLightningIndexer),
            indexerOptions("BSND", 0).with({{"query", e4m3({0xB8}, {1, 1, 1, 1})},
                                            {"key", e4m3({0x40, 0xC0, 0xB8}, {1, 3, 1, 1})},
                                            {"weights", f32({1}, {1, 1, 1})},
                                            {"queryDequantScale", f32({1}, {1, 1, 1})},
                                            {"keyDequantScale", f32({1, 1, 3}, {1, 3, 1})},
                                            {"sparseCount", 3},
                                            {"sparseIndicesOut", i32({2, 1, 0}, {1, 1, 1, 3})}}),
            {}, "-1 times 2, -2 and -1");
}

TEST(LightningIndexerGrad, FollowsTheChosenScores) {
  Choosing c{{{2, 0}, {3, 2}, {5}, {}}, 8, 3, 1};
  const Reals dy = exactReals({4, 2}, 8);
  const auto loss = [&] {
    return sumOver(4, [&](int64_t row) { return dotOf(c.indexScores(row), {dy[2 * row], dy[2 * row + 1]}); });
  };
  const Named slopes = indexerOptions("BSND", 3)
                           .with(indexerOperands(c, {2, 2}, {2, 4}))
                           .with(indexerSlopes(c, loss, {2, 2}, {2, 4}))
                           .with({{"actualSeqLengthsQuery", i32({2, 1})}, {"actualSeqLengthsKey", i32({4, 2})}});
  for (const Shape& shape : {Shape{2, 2, 1, 2}, Shape{2, 2, 2}}) {
    expectRow(OP(LightningIndexerGrad),
              slopes.with({{"dy", singles(shape, dy)}, {"sparseIndices", i32({2, 0, 3, 2, 1, -1, 0, 0}, shape)}}),
              kSparseTolerance);
  }
}

// The indexer's softmax, and the loss against `main`.
struct IndexerTraining {
  Choosing main;
  Choosing index;

  [[nodiscard]] double max(int64_t row) const {
    return index.chosen[row].empty() ? -kInf : std::ranges::max(index.indexScores(row));
  }
  [[nodiscard]] double sum(int64_t row) const {
    const Reals scores = index.indexScores(row);
    return sumOver(std::ssize(scores), [&](int64_t n) { return std::exp(scores[n] - max(row)); });
  }
  [[nodiscard]] double loss() const {
    return sumOver(index.rows, [&](int64_t row) {
      const Reals scores = index.indexScores(row);
      const Reals wanted = realsFrom(std::ssize(scores), [&](int64_t n) {
        return sumOver(main.heads, [&](int64_t head) { return main.shares(row * main.heads + head)[n]; });
      });
      const double total = std::accumulate(wanted.begin(), wanted.end(), 0.0);
      return sumOver(std::ssize(scores), [&](int64_t n) {
        return wanted[n] / total * (std::log(wanted[n] / total * sum(row)) - scores[n] + max(row));
      });
    });
  }

  Named call(const Shape& queries, const Shape& keys) {
    const int64_t each = main.heads / main.groups;
    Shape byGroup = followedBy(queries, {each});
    byGroup.insert(byGroup.end() - 2, main.groups);
    const Shape queryHeads = followedBy(queries, {main.heads});
    const Shape keyHeads = followedBy(keys, {main.groups});
    return indexerOptions(queries.size() == 1 ? "TND" : "BSND", 3)
        .with(indexerOperands(index, queries, keys, "Index"))
        .with(indexerSlopes(
            index, [&] { return loss(); }, queries, keys, "Index"))
        .with({{"query", columnsOf(main.q, queryHeads, 0, 2)},
               {"queryRope", columnsOf(main.q, queryHeads, 2, 1)},
               {"key", columnsOf(main.amidUnusedKeys(main.k), keyHeads, 0, 2)},
               {"keyRope", columnsOf(main.k, keyHeads, 2, 1)},
               {"softmaxMax", singles(byGroup, groupsFirst(main.maxima(), queries.back(), main.groups, each))},
               {"softmaxSum", singles(byGroup, groupsFirst(main.sums(), queries.back(), main.groups, each))},
               {"scaleValue", main.scale},
               {"loss", singles({1}, {loss()})}});
  }
};

void expectDenseTraining(IndexerTraining t, const Shape& queries, const Shape& keys, const Named& lengths) {
  Shape shape = queries;
  shape.insert(shape.end() - 1, 1);
  const HostTensor max = rounded(kF32, shape, [&](int64_t row) { return t.max(row); });
  const HostTensor sum = rounded(kF32, shape, [&](int64_t row) { return t.sum(row); });
  expectRow(OP(DenseLightningIndexerSoftmaxLse),
            indexerOptions(queries.size() == 1 ? "TND" : "BSND", 3)
                .with(indexerOperands(t.index, queries, keys, "Index"))
                .with(lengths)
                .with({{"softmaxMaxOut", max}, {"softmaxSumOut", sum}}),
            kSparseTolerance);
  expectRow(OP(DenseLightningIndexerGradKLLoss),
            t.call(queries, keys).with(lengths).with({{"softmaxMaxIndex", max}, {"softmaxSumIndex", sum}}),
            kSparseTolerance);
}

TEST(DenseLightningIndexer, LearnsFromAllThatItSees) {
  const std::vector<KeyRows> packed{{0, 1}, {0, 1, 2}, {}};
  expectDenseTraining({{packed, 4, 2, 1}, {packed, 4, 3, 1}}, {3}, {4},
                      {{"actualSeqLengthsQuery", ints({2})}, {"actualSeqLengthsKey", ints({3})}});
  expectDenseTraining({paddedChoices(4, 2), paddedChoices()}, {2, 2}, {2, 4},
                      {{"actualSeqLengthsQuery", ints({2, 1})}, {"actualSeqLengthsKey", ints({4, 2})}});
}

TEST(SparseLightningIndexer, LearnsFromTheChosenKeys) {
  const std::vector<KeyRows> chosen{{1, 0}, {2}, {4, 2, 3}};
  IndexerTraining t{{chosen, 6, 2, 1}, {chosen, 6, 3, 1}};
  const Named indices{{"sparseIndices", i32({1, 0, -1, 0, 2, -1, 2, 0, 1}, {3, 1, 3})},
                      {"actualSeqLengthsQuery", ints({1, 3})},
                      {"actualSeqLengthsKey", ints({2, 5})}};
  expectRow(OP(SparseLightningIndexerGradKLLoss), t.call({3}, {6}).with(indices), kSparseTolerance);
  t.main.sinks = {1, -0.5};
  expectRow(OP(SparseLightningIndexerGradKLLossV2), t.call({3}, {6}).with(indices).with("sinks", f32({1, -0.5})),
            kSparseTolerance);
}

TEST(LightningIndexer, TakesAModelsShapes) {
  const Named tokens = indexerOptions("BSND", 3).with({{"query", blank(kF16, {1, 1, 8, 128})},
                                                       {"key", blank(kF16, {1, 16, 1, 128})},
                                                       {"weights", blank(kF16, {1, 1, 8})},
                                                       {"actualSeqLengthsQuery", i32({1})},
                                                       {"actualSeqLengthsKey", i32({1})}});
  const Named paged = tokens.with({{"layoutKey", "PA_BSND"},
                                   {"blockTable", i32({0}, {1, 1})},
                                   {"sparseCount", 1},
                                   {"sparseIndicesOut", blank(kI32, {1, 1, 1, 1})}});
  expectAccepted(OP(LightningIndexer),
                 paged.with({{"returnValues", true}, {"sparseValuesOut", blank(kF16, {1, 1, 1, 1})}}));
  const Named codes = paged.with({{"query", blank(kI8, {1, 1, 8, 128})}, {"key", blank(kI8, {1, 16, 1, 128})}});
  for (const aclDataType scales : {kF16, kF32}) {
    expectAccepted(OP(QuantLightningIndexer), codes.with({{"queryDequantScale", blank(scales, {1, 1, 8})},
                                                          {"keyDequantScale", blank(scales, {1, 16, 1})}}));
  }
  const Named training = indexerOptions("BSND", 3).with({{"queryIndex", blank(kF16, {1, 1, 8, 128})},
                                                         {"keyIndex", blank(kF16, {1, 1, 1, 128})},
                                                         {"weights", blank(kF16, {1, 1, 8})}});
  expectAccepted(OP(DenseLightningIndexerSoftmaxLse),
                 training.with(blanksOf(kF32, {1, 1, 1}, {"softmaxMaxOut", "softmaxSumOut"})));
  for (const aclDataType dtype : {kF16, kF32}) {
    const Named weights = blanksOf(dtype, {1, 1, 8}, {"weights", "dWeights"});
    expectAccepted(OP(LightningIndexerGrad), tokens.with(weights).with({{"dy", blank(kF16, {1, 1, 1})},
                                                                        {"sparseIndices", blank(kI32, {1, 1, 1})},
                                                                        {"dQuery", blank(kF16, {1, 1, 8, 128})},
                                                                        {"dKey", blank(kF16, {1, 16, 1, 128})}}));
    const Named loss = training.with(weights)
                           .with(blanksOf(kF16, {1, 1, 32, 1}, {"query", "queryRope"}))
                           .with(blanksOf(kF16, {1, 1, 1, 1}, {"key", "keyRope"}))
                           .with(blanksOf(kF32, {1, 1, 1, 32}, {"softmaxMax", "softmaxSum"}))
                           .with({{"dQueryIndex", blank(kF16, {1, 1, 8, 128})},
                                  {"dKeyIndex", blank(kF16, {1, 1, 1, 128})},
                                  {"loss", blank(kF32, {1})}})
                           .withIfAny(blanksOf(kF32, {1, 1, 1}, {"softmaxMaxIndex", "softmaxSumIndex"}))
                           .withIfAny({{"sparseIndices", blank(kI32, {1, 1, 1, 1})}, {"sinks", blank(kF32, {32})}});
    for (const Op* op : {&OP(DenseLightningIndexerGradKLLoss), &OP(SparseLightningIndexerGradKLLoss),
                         &OP(SparseLightningIndexerGradKLLossV2)}) {
      expectAccepted(*op, loss);
    }
  }
}

}  // namespace
}  // namespace foothill::test
