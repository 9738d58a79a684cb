#include <dlfcn.h>

#include "tests/conformance/attention/inferring.h"

namespace foothill::test {
namespace {

void expectInferenceRefusal(const Entries& call, const std::vector<std::string>& fragments) {
  const Op& op = OP(FusedInferAttentionScoreV5);
  expectRefusal(op, inferenceArgs(op, call), kInvalid, fragments);
}

Attending decoding(const Lengths& keys) {
  return {.queries = Lengths(keys.size(), 1), .keys = keys, .hasSpareRow = false};
}

Field randomlyHidden(bool byHead) {
  return [=](int64_t n, int64_t h, int64_t i, int64_t j) { return seededField(5)(n, byHead ? h : 0, i, j) > 0.3; };
}

TEST(InferenceAttention, RowsWorkedByHand) {
  const auto tokens = [](const std::vector<Number>& values) { return f16(values, {1, std::ssize(values), 1, 1}); };
  const Entries call{{"query", tokens({0, 0})}, {"key", tokens({1, 2, 3})}, {"value", tokens({2, 4, 9})},
                     {"numHeads", 1},           {"scaleValue", 0.5},        {"inputLayout", "BSND"}};
  const auto expect = [&](const Entries& more, const std::vector<Number>& out, const char* why) {
    expectInference(call + more + Entries{{"attentionOut", tokens(out)}}, {}, why);
  };
  expect({}, {5, 5}, "equal scores give the mean");
  expect({{"query", tokens({6e4, -6e4})}}, {9, 2}, "scores past the range of F16");
  expect(withTriangle(2), {2, 3}, "causal from the first");
  expect(withTriangle(3), {3, 5}, "causal from the last");
  expect({{"query", tokens({2, 2})}, {"pseShift", f16({-1, -kInf, -3, -kInf, -kInf, -kInf}, {1, 1, 2, 3})}}, {5.5, 0},
         "the bias comes after the scale, and a query that sees nothing gets zeros");
  expect({{"query", tokens({0})}, {"key", tokens({1, kNaN, 3})}, {"attenMask", bools({0, 1, 0}, {1, 3})}}, {5.5},
         "a hidden key may hold anything");
  expect({{"key", tokens({})}, {"value", tokens({})}}, {0, 0}, "no keys");
  expect({{"sparseMode", 3}}, {3, 5}, "causal without a mask");
  expect({{"softmaxLse", unchecked(bf16({0})), true}}, {5, 5},
         "vLLM's softmaxLse under capture, which it does not want");
}

TEST(InferenceAttention, EveryLayoutWithLengths) {
  const Attending a{.queries = {3, 0, 2, 1}, .keys = {5, 2, 0, 4}, .width = 6};
  for (const char* layout : {"BSH", "BSND", "BNSD", "SBH", "TND", "NTD", "BNSD_BSND", "BSH_BNSD", "BSND_BNSD",
                             "BSH_NBSD", "BSND_NBSD", "BNSD_NBSD", "TND_NTD", "NTD_TND"}) {
    expectInference(inferenceCall(a, layout) + withLogSums(a, layout), a.tolerance(), layout);
  }
  const Attending one{.queries = {2}, .keys = {3}, .dtype = kF16};
  expectInference(inferenceCall(one, "NSD") + withLogSums(one, "NSD"), one.tolerance());
  expectInference(inferenceCall(decoding({3, 0, 5}), "BSH"), one.tolerance());
}

TEST(InferenceAttention, BandsFollowEachSequence) {
  const Attending a{.queries = {3, 4, 1}, .keys = {6, 2, 5}};
  const Entries window{{"preTokens", 2}, {"nextTokens", 1}};
  for (const char* layout : {"TND", "BNSD"}) {
    expectInference(inferenceCall(a.banded(99, 0, false), layout) + withTriangle(2), a.tolerance());
    expectInference(inferenceCall(a.causal(), layout) + withTriangle(3), a.tolerance());
    expectInference(inferenceCall(a.banded(2, 1), layout) + withTriangle(4) + window, a.tolerance());
  }
  expectInference(inferenceCall(decoding({6, 2}).banded(2, 1), "BSH") + withTriangle(4) + window, a.tolerance());
}

TEST(InferenceAttention, MasksAndBiasesMayBeLargerThanTheScores) {
  for (Attending a : {Attending{.queries = {3, 2}, .keys = {4, 5}}, decoding({4, 5})}) {
    a.hidden = randomlyHidden(false);
    a.bias = seededField(6);
    const Entries masks{{"attenMask", tensorOfField(kU8, {2, 1, 3, 6}, a.hidden)},
                        {"pseShift", tensorOfField(a.dtype, {2, 4, 4, 7}, a.bias)}};
    expectInference(inferenceCall(a, "BSND") + masks, a.tolerance());
    if (a.queries[0] == 1) continue;
    expectInference(inferenceCall(a.banded(1, 2, false), "BSND") + masks + Entries{{"preTokens", 1}, {"nextTokens", 2}},
                    a.tolerance());
  }
}

TEST(InferenceAttention, PagesAreReadNoFurtherThanTheLengths) {
  const Attending mixed = Attending{.queries = {1, 5, 0, 2, 1}, .keys = {33, 20, 7, 0, 16}}.causal();
  for (const char* pages : {"BSH", "BNSD", "NZ"}) {
    expectInference(
        inferenceCall(mixed, "TND") + Pages(mixed, 16).call(mixed, pages) + withTriangle(3) + withLogSums(mixed, "TND"),
        mixed.tolerance(), pages);
    const Attending a = decoding({17, 0, 40});
    expectInference(inferenceCall(a, "BNSD") + Pages(a, 16).call(a, pages), a.tolerance(), pages);
  }
}

// Several blocks of keys, which begin and end inside pages, and several tasks of queries.
TEST(InferenceAttention, LongSequencesInPages) {
  const Op& op = OP(FusedInferAttentionScoreV3);
  const Attending all{.queries = {1, 101, 2}, .keys = {600, 300, 290}, .heads = 2, .groups = 1, .depth = 4};
  for (const auto& [pageKeys, window] : {std::pair(16, 270), std::pair(512, 999)}) {
    const Attending a = all.banded(window, 0);
    const Entries call = inferenceCall(a, "TND") + Pages(a, pageKeys).call(a) + withTriangle(4) +
                         Entries{{"preTokens", window}, {"nextTokens", 0}};
    expectRowIn(kDense, op, inferenceArgs(op, call), a.tolerance());
  }
}

TEST(InferenceAttention, APageIsCheckedOnlyIfTheWindowReachesIt) {
  const Attending a = Attending{.queries = {1}, .keys = {40}}.banded(10, 0);
  Pages pages(a, 16);
  const Entries call = inferenceCall(a, "TND") + withTriangle(4) + Entries{{"preTokens", 10}, {"nextTokens", 0}};
  pages.table.set(0, -1);
  expectInference(call + pages.call(a), a.tolerance());
  pages.table.set(1, 4);
  const Op& op = OP(FusedInferAttentionScoreV4);
  expectFault(op, inferenceArgs(op, call + pages.call(a)), {"4"});
}

TEST(InferenceAttention, SinksTakeAShareOfTheWeight) {
  Attending a = Attending{.queries = {2, 1, 1}, .keys = {18, 3, 0}, .dtype = kF16}.causal();
  a.sink = [](int64_t h) { return h == 3 ? -kInf : 1.5 - static_cast<double>(h); };
  expectInference(inferenceCall(a, "TND") + Pages(a, 16).call(a) + withTriangle(3) + withLogSums(a, "TND") +
                      Entries{{"learnableSink", bf16({1.5, 0.5, -0.5, -kInf})}},
                  a.tolerance());
}

TEST(InferenceAttention, RotaryPartsLengthenTheScores) {
  // Few rows are read in place, and more are packed.
  const Attending a =
      Attending{.queries = {1, 5}, .keys = {17, 6}, .heads = 2, .groups = 1, .depth = 192, .width = 128}.causal();
  const Entries call = inferenceCall(a, "TND") + withTriangle(3) +
                       Entries{{"query", a.ofQueries("TND", a.q, 128, kNaN)},
                               {"queryRope", a.ofQueries("TND", columnsFrom(a.q, 128), 64, kNaN)}};
  expectInference(call + Entries{{"key", a.ofKeys("TND", a.k, 128, kNaN)},
                                 {"keyRope", a.ofKeys("TND", columnsFrom(a.k, 128), 64, kNaN)}},
                  a.tolerance());
  const Pages pages(a, 16);
  const Op& op = OP(FusedInferAttentionScoreV4);
  for (const char* layout : {"BNSD", "NZ"}) {
    const Entries keys{{"key", pages.holding(a.dtype, layout, a.k, 128, 1)},
                       {"keyRope", pages.holding(a.dtype, layout, columnsFrom(a.k, 128), 64, 1)}};
    expectRowIn(kDense, op, inferenceArgs(op, call + pages.call(a, layout) + keys), a.tolerance(), layout);
  }
}

TEST(InferenceAttention, ATreeMaskCoversTheLastKeys) {
  Attending a{.queries = {3, 2}, .keys = {5, 7}, .hasSpareRow = false};
  a.hidden = [](int64_t n, int64_t, int64_t i, int64_t j) {
    return n == 0 ? j - 2 > i || (i == 2 && j == 3) : j - 5 != i && j >= 5;
  };
  expectInference(
      inferenceCall(a, "TND") + Entries{{"sparseMode", 9}, {"attenMask", i8({0, 1, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0})}},
      a.tolerance());
  const HostTensor squares = i8({0, 1, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1, 1, 0, 1, 1, 1, 1}, {2, 3, 3});
  expectInference(inferenceCall(a, "BSND") + Entries{{"sparseMode", 9}, {"attenMask", squares}}, a.tolerance());
}

TEST(InferenceAttention, KeysInAListOrAfterASharedPrefix) {
  for (const Attending& a : {Attending{.queries = {2, 3}, .keys = {4, 6}}, decoding({4, 6})}) {
    const auto member = [&](const Field& x, int64_t n) {
      return tensorOfField(a.dtype, {1, 2, a.keys[n], 8},
                           [&](int64_t, int64_t h, int64_t j, int64_t d) { return x(n, h, j, d); });
    };
    expectInference(inferenceCall(a, "BNSD") + Entries{{"key", listOf({member(a.k, 0), member(a.k, 1)})},
                                                       {"value", listOf({member(a.v, 0), member(a.v, 1)})},
                                                       {"actualSeqLengthsKv", nullptr}},
                    a.tolerance());

    Attending whole = a;
    whole.keys = {6, 8};
    const auto afterPrefix = [](const Field& x) {
      return [=](int64_t n, int64_t h, int64_t j, int64_t d) { return j < 2 ? x(9, h, j, d) : x(n, h, j - 2, d); };
    };
    whole.k = afterPrefix(a.k);
    whole.v = afterPrefix(a.v);
    expectInference(inferenceCall(a, "BNSD") + withTriangle(3) +
                        Entries{inferenceCall(whole.causal(), "BNSD").back(),
                                {"keySharedPrefix", tensorOfField(a.dtype, {1, 2, 3, 8}, whole.k)},
                                {"valueSharedPrefix", tensorOfField(a.dtype, {1, 2, 3, 8}, whole.v)},
                                {"actualSharedPrefixLen", ints({2})}},
                    a.tolerance());
  }
}

TEST(InferenceAttention, LeftPaddingEndsEachSequenceAtOnePlace) {
  constexpr int64_t kRoom = 7;
  const auto padded = [](const Attending& a, const Lengths& lengths, int64_t after, int64_t heads, const Field& x,
                         double fill) {
    return tensorOfField(a.dtype, {2, heads, kRoom, 8}, [&](int64_t n, int64_t h, int64_t i, int64_t d) {
      i -= kRoom - after - lengths[n];
      return i >= 0 && i < lengths[n] ? x(n, h, i, d) : fill;
    });
  };
  const auto keysOf = [&](const Attending& a) {
    return Entries{{"key", padded(a, a.keys, 2, 2, a.k, kNaN)},
                   {"value", padded(a, a.keys, 2, 2, a.v, kNaN)},
                   {"kvPaddingSize", i64({2})}};
  };
  Attending a{.queries = {2, 4}, .keys = {5, 3}};
  a.hidden = [a](int64_t n, int64_t h, int64_t i, int64_t j) {
    return randomlyHidden(false)(n, h, i + kRoom - 1 - a.queries[n], j + kRoom - 2 - a.keys[n]);
  };
  expectInference(inferenceCall(a, "BNSD") + keysOf(a) +
                      Entries{{"query", padded(a, a.queries, 1, 4, a.q, kNaN)},
                              {"queryPaddingSize", i64({1})},
                              {"attenMask", tensorOfField(kBool, {2, 1, kRoom, kRoom}, randomlyHidden(false))},
                              {"attentionOut", padded(a, a.queries, 1, 4, attended(a).out, 0)}},
                  a.tolerance());
  const Attending one = decoding({5, 0});
  expectInference(inferenceCall(one, "BNSD") + keysOf(one) + Entries{{"actualSeqLengthsKv", ints({5, 6})}},
                  a.tolerance(), "a sequence that would begin before the cache gives zeros");
}

TEST(InferenceAttention, Refusals) {
  const Attending a{.queries = {2, 2}, .keys = {4, 4}, .hasSpareRow = false};
  const Entries dense = inferenceCall(a, "BSND");
  const Entries packed = inferenceCall(a, "TND");
  const Entries paged = packed + Pages(a, 16).call(a);
  for (const int mode : {2, 3, 4}) {
    expectInferenceRefusal(dense + Entries{{"sparseMode", mode}, {"attenMask", blank(kBool, {2, 4})}},
                           {"attenMask", "2048"});
  }
  expectInferenceRefusal(dense + Entries{{"numHeads", 2}}, {"2 heads"});
  expectInferenceRefusal(dense + Entries{{"inputLayout", ""}}, {"inputLayout"});
  expectInferenceRefusal(dense + Entries{{"value", blank(a.dtype, {2, 3, 2, 8})}}, {"value"});
  expectInferenceRefusal(dense + Entries{{"pseShift", blank(kF16, {1, 2, 2, 4})}}, {"pseShift", "[1, 2, 2, 4]"});
  expectInferenceRefusal(dense + Entries{{"actualSeqLengthsKv", ints({4, 5})}}, {"actualSeqLengthsKv", "5"});
  expectInferenceRefusal(dense + Entries{{"keyAntiquantScale", f16({1})}}, {"keyAntiquantScale"});
  expectInferenceRefusal(dense + Entries{{"deqScale1", f32({1})}}, {"deqScale1"});
  expectInferenceRefusal(dense + Entries{{"quantScale2", f32({1})}}, {"quantScale2"});
  expectInferenceRefusal(dense + Entries{{"queryRope", blank(a.dtype, {2, 2, 4, 8})}}, {"keyRope"});
  expectInferenceRefusal(packed + Entries{{"actualSeqLengths", ints({3, 2})}}, {"running total"});
  expectInferenceRefusal(packed + Entries{{"actualSeqLengths", nullptr}}, {"actualSeqLengths"});
  expectInferenceRefusal(paged + Entries{{"blockSize", 32}}, {"blockSize"});
  expectInferenceRefusal(paged + Entries{{"actualSeqLengthsKv", ints({4, 33})}}, {"actualSeqLengthsKv", "33"});
  expectInferenceRefusal(paged + Entries{{"actualSeqLengthsKv", nullptr}}, {"actualSeqLengthsKv"});
  expectInferenceRefusal(paged + Entries{{"kvPaddingSize", i64({0})}}, {"left padding"});
}

// A captured graph keeps one workspace for every later step.
TEST(InferenceAttention, TheLargestWorkspaceServesAnyLengths) {
  const Op& op = OP(FusedInferAttentionScoreV3);
  const Entries call = Entries{{"query", blank(kF16, {40, 16, 8})},
                               {"key", blank(kF16, {9, 128, 8})},
                               {"value", blank(kF16, {9, 128, 8})},
                               {"attentionOut", blank(kF16, {40, 16, 8})},
                               {"blockTable", blank(kI32, {3, 8})},
                               {"blockSize", 128},
                               {"numHeads", 16},
                               {"numKeyValueHeads", 1},
                               {"inputLayout", "TND"},
                               {"softmaxLseFlag", true},
                               {"softmaxLse", blank(kF32, {40, 16, 1})}} +
                       withTriangle(3);
  const auto workspaceOf = [&](const Op& entry, const Lengths& totals, const Lengths& keys) {
    Call planned(entry, inferenceArgs(op, call + Entries{{"actualSeqLengths", ints(totals)},
                                                         {"actualSeqLengthsKv", ints(keys)}}));
    EXPECT_EQ(planned.prepare(), 0);
    return planned.workspaceSize();
  };
  Op largest = op;
  Dl_info library{};
  ASSERT_NE(dladdr(op.phaseOneAddress, &library), 0);
  largest.phaseOneAddress =
      dlsym(dlopen(library.dli_fname, RTLD_NOW), "aclnnFusedInferAttentionScoreV3GetMaxWorkspaceSize");
  ASSERT_NE(largest.phaseOneAddress, nullptr);
  const uint64_t most = workspaceOf(largest, {1, 2, 3}, {1, 1, 1});
  EXPECT_LE(workspaceOf(op, {38, 39, 40}, {1024, 1024, 1024}), most);
  EXPECT_LE(workspaceOf(op, {0, 20, 40}, {3, 1000, 700}), most);
}

TEST(Chip910BInferenceAttention, TakesVllmsCallsAndRefusesWhatTheChipDoes) {
  const Attending a = Attending{.queries = {1, 5}, .keys = {33, 20}}.causal();
  const Entries call = inferenceCall(a, "TND") + Pages(a, 16).call(a) + withTriangle(3);
  expectInference(call, a.tolerance());
  expectInferenceRefusal(call + Entries{{"attenMask", nullptr}}, {"attenMask"});
  expectInferenceRefusal(call + Pages(a, 8).call(a), {"blockSize"});
  expectInferenceRefusal(inferenceCall(a, "BSH") + Entries{{"learnableSink", bf16({0, 0, 0, 0})}}, {"learnableSink"});
  expectInferenceRefusal(inferenceCall({.queries = {1}, .keys = {1}, .depth = 513}, "BSH"), {"head size", "512"});
  expectInferenceRefusal(inferenceCall({.queries = {1}, .keys = {1}, .heads = 65, .groups = 1}, "BSH"),
                         {"share", "64"});
}

}  // namespace
}  // namespace foothill::test
