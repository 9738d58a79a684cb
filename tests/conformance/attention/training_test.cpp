#include <algorithm>

#include "tests/conformance/attention/attending.h"

namespace foothill::test {
namespace {

// A call and its gradient's, with the results that the formula gives.
struct TrainingRow {
  TrainingRow(const Attending& given, std::string name) : a(given), layout(std::move(name)), want(attended(a)) {
    a.hasSpareRow = packs();
    both = {{"query", a.ofQueries(layout, a.q, a.depth, kNaN)},
            {"key", a.ofKeys(layout, a.k, a.depth, kNaN)},
            {"value", a.ofKeys(layout, a.v, a.width, kNaN)},
            {"scaleValue", a.scale},
            {"keepProb", 1.0},
            {"preTokens", INT32_MAX},
            {"nextTokens", INT32_MAX},
            {"headNum", a.heads},
            {"inputLayout", layout.c_str()},
            {"pseType", 1, true},
            {"softmaxMax", statistic(want.max, -kInf)},
            {"softmaxSum", statistic(want.sum, 0)}};
    if (packs())
      both = both + Entries{{"actualSeqQLen", ints(runningTotals(a.queries))},
                            {"actualSeqKvLen", ints(runningTotals(a.keys))}};
    const HostTensor out = a.ofQueries(layout, want.out, a.width, 0);
    forward = {{"attentionOut", out}};
    backward = {{"dy", a.ofQueries(layout, a.dy, a.width, kNaN)},
                {"attentionIn", out},
                {"dqOut", a.ofQueries(layout, want.dq, a.depth, 0)},
                {"dkOut", a.ofKeys(layout, want.dk, a.depth, 0)},
                {"dvOut", a.ofKeys(layout, want.dv, a.width, 0)}};
  }

  [[nodiscard]] bool packs() const { return layout == "TND"; }

  // Packed sequences each have theirs as [N, S, 8].
  [[nodiscard]] HostTensor statistic(const Field& x, double unused) const {
    const auto count = std::ssize(a.queries);
    if (!packs()) return tensorOfField(kF32, {count, a.heads, a.queries[0], 8}, x);
    HostTensor all = full(kF32, {runningTotals(a.queries).back() + 1, a.heads, 8}, unused);
    size_t index = 0;
    for (int64_t n = 0; n < count; ++n) {
      for (int64_t at = 0; at < a.heads * a.queries[n] * 8; ++at)
        all.set(index++, x(n, at / 8 / a.queries[n], at / 8 % a.queries[n], 0));
    }
    return all;
  }

  [[nodiscard]] TrainingRow with(const Entries& shared, const Entries& ofGradient = {}) const {
    TrainingRow row = *this;
    row.both = both + shared;
    row.backward = backward + ofGradient;
    return row;
  }

  // The versions that have every operand run it in every layout, and the others that can once.
  void expect(const char* why = "") const {
    expectRow(OP(FlashAttentionScoreV4), argsOf(OP(FlashAttentionScoreV4), both + forward), a.tolerance(), why);
    expectRow(OP(FlashAttentionScoreGradV4), argsOf(OP(FlashAttentionScoreGradV4), both + backward), a.tolerance(),
              why);
    for (const std::string version : {"", "V2", "V3", "V4", "V5"}) {
      if (!packs() && version > "V3") break;
      expectOnce((packs() ? "VarLenScore" : "Score") + version, forward, why);
      expectOnce((packs() ? "UnpaddingScoreGrad" : "ScoreGrad") + version, backward, why);
    }
  }
  void expectOnce(const std::string& name, const Entries& own, const char* why = "") const {
    const Op& op = findOp(("aclnnFlashAttention" + name).c_str());
    if (hasEach(op, both + own)) expectRowIn(kDense, op, argsOf(op, both + own), a.tolerance(), why);
  }
  void expectRefused(const std::vector<std::string>& fragments) const {
    expectRefusal(OP(FlashAttentionScoreV4), argsOf(OP(FlashAttentionScoreV4), both + forward), kInvalid, fragments);
    expectRefusal(OP(FlashAttentionScoreGradV4), argsOf(OP(FlashAttentionScoreGradV4), both + backward), kInvalid,
                  fragments);
  }

  Attending a;
  std::string layout;
  Attended want;
  Entries both, forward, backward;
};

Attending paddedBatch() { return {.queries = {3, 3}, .keys = {5, 5}, .width = 6}; }
Attending packedBatch() { return {.queries = {3, 0, 4, 2, 1}, .keys = {5, 2, 2, 0, 4}, .width = 6}; }
Entries sparse(int mode, int64_t rows = 2048) { return {{"attenMask", compressedMask(rows)}, {"sparseMode", mode}}; }

// One query of 0 gives both keys the weight 1/2, and their scores the gradients (2 - 4) / 2 and (6 - 4) / 2.
TEST(TrainingAttention, TheModelAgreesWithARowWorkedByHand) {
  const Attended want = attended({.queries = {1},
                                  .keys = {2},
                                  .heads = 1,
                                  .groups = 1,
                                  .depth = 1,
                                  .scale = 1,
                                  .q = constantField(0),
                                  .k = [](int64_t, int64_t, int64_t j, int64_t) { return 1 + 2 * j; },
                                  .v = [](int64_t, int64_t, int64_t j, int64_t) { return 2 + 4 * j; },
                                  .dy = constantField(1)});
  EXPECT_EQ((std::vector{want.out(0, 0, 0, 0), want.sum(0, 0, 0, 0), want.dq(0, 0, 0, 0), want.dv(0, 0, 1, 0)}),
            (std::vector{4.0, 2.0, 2.0, 0.5}));
}

TEST(TrainingAttention, EveryLayout) {
  for (const char* layout : {"BNSD", "BSND", "BSH", "SBH"}) TrainingRow(paddedBatch(), layout).expect(layout);
  const TrainingRow row(packedBatch(), "TND");
  row.expect();
  row.with({}, {{"softmaxMax", nullptr}, {"softmaxSum", nullptr}, {"attentionIn", nullptr}}).expect("computed again");
  row.with({{"actualSeqQLen", ints({3, 3, 7, 9, 10, 0})}, {"actualSeqKvLen", ints({5, 7, 9, 9, 13, 0})}})
      .expect("zeros at the end");
  row.with({{"softmaxLayout", "same_as_input"},
            {"softmaxMax", row.a.ofQueries("TND", row.want.max, 8, -kInf)},
            {"softmaxSum", row.a.ofQueries("TND", row.want.sum, 8, 0)}})
      .expect("statistics by token");
  for (TrainingRow reserved : {row, TrainingRow(paddedBatch(), "BNSD")}) {
    reserved.forward.push_back({"softmaxOut", f32({0, 0})});
    reserved.with({}, {{"softmaxIn", f32({0, 0})}}).expect("the reserved output gets zeros");
  }
}

TEST(TrainingAttention, EachSparseMode) {
  const Entries window{{"preTokens", 1}, {"nextTokens", -1}};
  for (const auto& [a, layout] : {std::pair(paddedBatch(), "BSND"), std::pair(packedBatch(), "TND")}) {
    TrainingRow(a.banded(99, 0, false), layout).with(sparse(2)).expect();
    TrainingRow(a.causal(), layout).with(sparse(3)).expect();
    TrainingRow(a.banded(1, -1), layout).with(sparse(4) + window).expect();

    Attending masked = a;
    masked.hidden = [](int64_t, int64_t, int64_t i, int64_t j) { return (i + j) % 3 == 0; };
    const Entries mask{{"attenMask", tensorOfField(kBool, {1, 1, 4, 5}, masked.hidden).reshaped({4, 5})}};
    TrainingRow(masked, layout).with(mask + window + Entries{{"sparseMode", 1}}).expect();
    TrainingRow(masked.banded(1, -1, false), layout).with(mask + window).expect();

    Lengths prefix = a.keys;
    for (int64_t& length : prefix) length -= length / 4;
    Attending prefixed = a;
    prefixed.hidden = [prefix, later = a.causal().hidden](int64_t n, int64_t h, int64_t i, int64_t j) {
      return j >= prefix[n] && later(n, h, i, j) != 0;
    };
    const TrainingRow row = TrainingRow(prefixed, layout).with({{"prefix", ints(prefix)}});
    row.with(sparse(6, 3072)).expect();
    if (!row.packs())
      row.with({{"sparseMode", 5}, {"attenMask", tensorOfField(kU8, {2, 1, 3, 5}, prefixed.hidden)}}).expect();
  }
}

TEST(TrainingAttention, OneSequenceIsCutAcrossDevices) {
  const Attending a{.queries = {2, 3, 2, 0}, .keys = {4, 3, 5, 1}};
  for (const int mode : {7, 8}) {
    Attending cut = a;
    cut.hidden = [&](int64_t n, int64_t h, int64_t i, int64_t j) {
      return (n == (mode == 7 ? 2 : 0) ? a.banded(9, -1) : a.banded(9, 0, mode == 7)).hidden(n, h, i, j);
    };
    TrainingRow(cut, "TND").with(sparse(mode) + Entries{{"preTokens", 9}, {"nextTokens", -1}}).expect();
  }
}

TEST(TrainingAttention, SinksAndRotaryPartsHaveGradients) {
  for (auto [a, layout] : {std::pair(paddedBatch(), "BSH"), std::pair(packedBatch(), "TND")}) {
    a.depth = 10;
    const TrainingRow plain(a, layout);
    const Attending& laid = plain.a;
    plain
        .with({{"query", laid.ofQueries(layout, a.q, 6, kNaN)},
               {"queryRope", laid.ofQueries(layout, columnsFrom(a.q, 6), 4, kNaN)},
               {"key", laid.ofKeys(layout, a.k, 6, kNaN)},
               {"keyRope", laid.ofKeys(layout, columnsFrom(a.k, 6), 4, kNaN)}},
              {{"dqOut", laid.ofQueries(layout, plain.want.dq, 6, 0)},
               {"dqRopeOut", laid.ofQueries(layout, columnsFrom(plain.want.dq, 6), 4, 0)},
               {"dkOut", laid.ofKeys(layout, plain.want.dk, 6, 0)},
               {"dkRopeOut", laid.ofKeys(layout, columnsFrom(plain.want.dk, 6), 4, 0)}})
        .expect();
    a.sink = [](int64_t h) { return 1.5 - static_cast<double>(h); };
    const TrainingRow row(a, layout);
    row.with({{"sink", f32({1.5, 0.5, -0.5, -1.5})}}, {{"dsinkOut", f32(row.want.ofSinks)}}).expect();
  }
}

TEST(TrainingAttention, ABiasGetsTheSumOverWhatItRepeatsAlong) {
  for (const auto& [given, layout] : {std::pair(paddedBatch(), "BNSD"), std::pair(packedBatch(), "TND")}) {
    const auto count = std::ssize(given.keys);
    const int64_t rows = std::ranges::max(given.queries);
    for (const auto& [shape, type] : {std::pair(Shape{count, 4, rows, 5}, 1), std::pair(Shape{1, 4, rows, 5}, 0),
                                      std::pair(Shape{count, 4, 1, 5}, 1)}) {
      Attending a = given;
      const double factor = type == 1 ? a.scale : 1;
      a.bias = [factor, extents = shape](int64_t n, int64_t h, int64_t i, int64_t j) {
        return seededField(6)(n % extents[0], h, i % extents[2], j) * factor;
      };
      const TrainingRow row(a, layout);
      const HostTensor ofBias =
          tensorOfField(kF32, shape, [&, extents = shape](int64_t n, int64_t h, int64_t i, int64_t j) {
            double sum = 0;
            for (int64_t item = n; item < count; item += extents[0]) {
              for (int64_t query = i; query < rows; query += extents[2]) sum += row.want.ofScores(item, h, query, j);
            }
            return sum * factor;
          });
      row.with({{"pse", tensorOfField(kF32, shape, seededField(6))}, {"pseType", type, type == 1}},
               {{"dpseOut", ofBias}})
          .expect();
    }
  }
}

TEST(TrainingAttention, CompressedAlibiStandsForEveryRow) {
  Attending a = Attending{.queries = {4, 2}, .keys = {4, 2}, .heads = 2}.causal();
  const auto alibi = [](int64_t h, int64_t ahead) { return static_cast<double>(ahead * (h + 1)); };
  a.bias = [&, scale = a.scale](int64_t, int64_t h, int64_t i, int64_t j) { return alibi(h, j - i) * scale; };
  const TrainingRow row(a, "TND");
  const Shape shape{1, 2, 1024, 4};
  const HostTensor pse =
      tensorOfField(kF32, shape, [&](int64_t, int64_t h, int64_t i, int64_t j) { return alibi(h, j - (i - 1020)); });
  const HostTensor ofPse = tensorOfField(kF32, shape, [&](int64_t, int64_t h, int64_t i, int64_t j) {
    double sum = 0;
    for (int64_t query = 3 - j; i == 1023 && query < 4; ++query) {
      for (const int64_t n : {0, 1}) sum += row.want.ofScores(n, h, query, query - (3 - j)) * a.scale;
    }
    return sum;
  });
  const TrainingRow biased = row.with(sparse(3) + Entries{{"pse", pse}}, {{"dpseOut", ofPse}});
  biased.expectOnce("VarLenScore", biased.forward);
  biased.expectOnce("UnpaddingScoreGrad", biased.backward);
  biased.with({{"attenMask", nullptr}}).expectRefused({"ALiBi", "causal"});
}

void expectTrainingInSixteenBits() {
  for (auto [a, layout] : {std::pair(paddedBatch(), "BSND"), std::pair(packedBatch(), "TND")}) {
    a.dtype = a.queries.size() == 2 ? kF16 : kBF16;
    a.bias = [scale = a.scale](int64_t, int64_t h, int64_t i, int64_t j) { return seededField(6)(0, h, i, j) * scale; };
    const HostTensor pse = tensorOfField(a.dtype, {1, 4, 4, 5}, seededField(6));
    TrainingRow(a.causal(), layout)
        .with(sparse(3) + Entries{{"pse", pse}, {"outDtype", a.dtype == kBF16 ? 1 : 0, true}})
        .expect();
  }
}
TEST(TrainingAttention, InSixteenBits) { expectTrainingInSixteenBits(); }
TEST(Chip910BTrainingAttention, InSixteenBits) { expectTrainingInSixteenBits(); }
TEST(Chip950TrainingAttention, InSixteenBits) { expectTrainingInSixteenBits(); }

// The bits that DropoutGenMask gives a seed, and the factors that they stand for.
HostTensor dropOut(Attending& a, int64_t seed, int64_t offset) {
  Lengths firsts{0};
  for (size_t n = 0; n < a.keys.size(); ++n) firsts.push_back(firsts.back() + a.heads * a.queries[n] * a.keys[n]);
  HostTensor bits = run(OP(DropoutGenMask),
                        {ints({firsts.back()}), 0.25, seed, offset, blank(kU8, {(firsts.back() + 127) / 128 * 16})});
  a.dropout = [=, queries = a.queries, keys = a.keys](int64_t n, int64_t h, int64_t i, int64_t j) {
    const int64_t bit = firsts[n] + (h * queries[n] + i) * keys[n] + j;
    return (bits.bytes[bit / 8] >> bit % 8 & 1) / 0.75;
  };
  return bits;
}

TEST(TrainingAttention, DropoutFollowsItsBitsOrItsSeed) {
  for (auto [a, layout] : {std::pair(paddedBatch(), "BNSD"), std::pair(packedBatch(), "TND")}) {
    const HostTensor bits = dropOut(a, 7, 12);
    const TrainingRow row = TrainingRow(a, layout).with({{"keepProb", 0.75}});
    row.with({{"dropMask", bits}}).expect();
    row.with({{"seed", 7}, {"offset", 12}}).expect();
    row.with({{"dropMask", u8({1})}}).expectRefused({"dropMask", "bit"});
  }
}

// Several chunks of rows and blocks of keys, with masks that leave gaps among the rows that see a key.
TEST(TrainingAttention, LongSequences) {
  Attending a{.queries = {110, 3}, .keys = {290, 70}, .heads = 2, .groups = 1, .depth = 5, .width = 3};
  dropOut(a, 1, 2);
  a.hidden = [](int64_t, int64_t, int64_t i, int64_t j) { return i / 9 % 2 == j / 140 % 2; };
  const TrainingRow row =
      TrainingRow(a.banded(20, 200, false), "TND")
          .with({{"attenMask", tensorOfField(kBool, {1, 1, 110, 290}, a.hidden).reshaped({110, 290})},
                 {"preTokens", 20},
                 {"nextTokens", 200},
                 {"keepProb", 0.75},
                 {"seed", 1},
                 {"offset", 2}});
  row.expectOnce("ScoreV4", row.forward);
  row.expectOnce("ScoreGradV4", row.backward);
}

TEST(TrainingAttention, HeadsWiderThanAPanel) {
  const TrainingRow row({.queries = {7}, .keys = {67}, .heads = 1, .groups = 1, .depth = 70, .width = 66}, "BSH");
  row.expectOnce("Score", row.forward);
  row.expectOnce("ScoreGrad", row.backward);
}

TEST(TrainingAttention, Refusals) {
  const TrainingRow row(paddedBatch(), "BNSD");
  for (const int mode : {2, 3, 4})
    row.with({{"sparseMode", mode}, {"attenMask", blank(kBool, {3, 5})}}).expectRefused({"attenMask", "2048"});
  row.with({{"outDtype", 1}}).expectRefused({"outDtype"});
  row.with({{"prefix", ints({1, 1})}}).expectRefused({"prefix"});
  row.with({{"actualSeqKvLen", ints({4, 8})}}).expectRefused({"actualSeqKvLen"});
  row.with(sparse(7)).expectRefused({"sparseMode"});
  row.with(sparse(6, 3072)).expectRefused({"prefix"});
  TrainingRow(paddedBatch(), "BSH").with({{"softmaxLayout", "same_as_input"}}).expectRefused({"same_as_input"});
  TrainingRow(packedBatch(), "TND").with({{"actualSeqKvLen", ints({5, 7})}}).expectRefused({"sequences"});
  const Op& unseeded = OP(FlashAttentionScore);
  expectRefusal(unseeded, argsOf(unseeded, row.with({{"keepProb", 0.5}}).both + row.forward), kInvalid,
                {"keepProb", "dropMask"});
  const Op& gradient = OP(FlashAttentionScoreGradV4);
  expectRefusal(gradient, argsOf(gradient, row.both + row.backward + Entries{{"dsinkOut", blank(kF32, {4})}}), kInvalid,
                {"dsink"});
}

TrainingRow withOneRowOfMask() {
  return TrainingRow(paddedBatch(), "BNSD").with({{"attenMask", full(kBool, {2, 1, 1, 5}, 0)}});
}
TrainingRow withAWideHead() { return {{.queries = {1}, .keys = {1}, .heads = 1, .groups = 1, .depth = 769}, "BSH"}; }

TEST(TrainingAttention, TakesOneRowOfMaskAndAWideHead) {
  withOneRowOfMask().expect();
  withAWideHead().expectOnce("Score", withAWideHead().forward);
}

TEST(Chip910BTrainingAttention, RefusesOneRowOfMaskAndAWideHead) {
  withOneRowOfMask().expectRefused({"attenMask", "[2, 1, 1, 5]"});
  withAWideHead().expectRefused({"head size", "768"});
}

}  // namespace
}  // namespace foothill::test
