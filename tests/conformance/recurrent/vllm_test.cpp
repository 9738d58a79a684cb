#include <cmath>

#include "tests/support/harness.h"
#include "tests/support/named.h"
#include "tests/support/slopes.h"

namespace foothill::test {
namespace {

// One channel, whose taps put the stream's tokens in the digits of the result.
Named convOfDigits(const std::vector<Number>& x, const std::vector<Number>& y, const std::vector<Number>& lines) {
  const auto tokens = std::ssize(x);
  return {{"x", f32(x, {tokens, 1})},
          {"weight", f32({100, 10, 1}, {3, 1})},
          {"convStates", becomes(f32({1, 2, 3, 4, 5, 6, 7, 8}, {2, 4, 1}), f32(lines, {2, 4, 1}))},
          {"padSlotId", -1},
          {"y", f32(y, {tokens, 1})}};
}

TEST(CausalConv1d, OfPrompts) {
  const Op& op = OP(CausalConv1d);
  const Named cut{{"queryStartLoc", i32({0, 3, 4, 5, 5})}, {"cacheIndices", i32({1, 9, 0, 9, -1, 9, 0, 9}, {4, 2})}};
  const Named fresh = convOfDigits({9, 8, 7, 6, 5, 4}, {9, 98, 987, 6, 5, 4}, {0, 6, 3, 4, 8, 7, 7, 8}).with(cut);
  expectRow(op, fresh, {}, "padded and empty sequences, and a token of none");
  expectRow(op, convOfDigits({9, 8, 7, 6, 5}, {9.5, 98.5, 987.5, 126.5, 5}, {2, 6, 3, 4, 8, 7, 7, 8})
                    .with(cut)
                    .with({{"initialStateMode", bools({0, 1, 1, 0})}, {"bias", f32({0.5})}}));
  expectFault(op, fresh.with("queryStartLoc", i32({0, 3, 4, 5, 7})).of(op));
  expectFault(op, fresh.with("cacheIndices", i32({2, 0, -1, 0})).of(op));
  expectRefusal(op, fresh.with("weight", blank(kF32, {6, 1})), {"convStates", "4 tokens"});
}

TEST(CausalConv1d, OfDecodingSteps) {
  const Op& op = OP(CausalConv1d);
  const Named step = convOfDigits({9, -700}, {129, -140}, {2, 9, 3, 4, 6, -700, 7, 8}).with("runMode", 1);
  expectRow(op, step);
  expectRow(op, step.with({{"x", f32({9, -700}, {2, 1, 1})}, {"y", f32({129, -140}, {2, 1, 1})}}));
  expectRow(
      op, step.with({{"activationMode", 1}, {"bias", f32({139})}, {"y", f32({268, -1 / (1 + std::exp(1.0))}, {2, 1})}}),
      ulps(4));
  const Named drafts = convOfDigits({9, 0, 1, 2, 3}, {789, 890, 901, 232, 323}, {3, 2, 3, 4, 8, 9, 0, 1})
                           .with({{"runMode", 1},
                                  {"queryStartLoc", i32({0, 3, 5, 5})},
                                  {"cacheIndices", i32({1, 0, 0})},
                                  {"numAcceptedTokens", i32({3, 2, 0})}});
  expectRow(op, drafts);
  expectFault(op, drafts.with("numAcceptedTokens", i32({4, 2, 0})).of(op));
  expectFault(op, drafts.with("queryStartLoc", i32({0, 4, 5, 5})).of(op), {}, "the drafts do not fit in a line");
}

TEST(FusedGdnGating, Rows) {
  const auto gentle = [](double x) { return std::log1p(std::exp(2 * x)) / 2; };
  const double third = 1 / (1 + std::exp(1.0));
  expectRow(OP(FusedGdnGating),
            {f32({0, 1}), bf16({0, -3, 1, 100}, {2, 2}), bf16({0, -1, 1, 100}, {2, 2}), f32({0.5, 1}), 2.0, 2.5,
             f32({-gentle(0.5), -std::exp(1.0) * gentle(-2), -1.5, -std::exp(1.0) * 101}, {1, 2, 2}),
             bf16({0.5, third, 1 - third, 1}, {1, 2, 2})},
            within(0, 1e-6));
}

// With a key and a query of 1 and a beta of 1/2, each token takes the state halfway to its value.
TEST(GatedDeltaRule, OfVllmSkipsTokensOfNoSequence) {
  const Op& op = OP(RecurrentGatedDeltaRuleOfVllm);
  const auto tokens = [](const std::vector<Number>& values) { return bf16(values, {5, 1, 1}); };
  const auto states = [](const std::vector<Number>& after) {
    return becomes(f32({2, 4, 8, 16}, {4, 1, 1, 1}), f32(after, {4, 1, 1, 1}));
  };
  const HostTensor ones = tokens({kNaN, 1, 1, 1, kNaN});
  const Named call{{"query", ones},
                   {"key", ones},
                   {"value", tokens({kNaN, 6, 12, 32, kNaN})},
                   {"beta", bf16({kNaN, 0.5, 0.5, 0.5, kNaN}, {5, 1})},
                   {"stateRef", states({4, 8, 8, 24})},
                   {"actualSeqLengths", i32({1, 2, 0, 1, 0})},
                   {"ssmStateIndices", i32({-1, 0, 1, 3, -1})},
                   {"scaleValue", 2.0},
                   {"out", tokens({0, 8, 16, 48, 0})}};
  expectRow(op, call);
  const Named drafts = call.with({{"numAcceptedTokens", i32({2, 0, 1, 0})},
                                  {"stateRef", states({5, 8.5, 8, 24})},
                                  {"out", tokens({0, 10, 17, 48, 0})}});
  expectRow(op, drafts);
  expectRow(op, call.with({{"g", f32({kNaN, 1, 0, -kInf, kNaN}, {5, 1})},
                           {"gk", f32({kNaN, -1, 0, 0, kNaN}, {5, 1, 1})},
                           {"stateRef", states({4, 8, 8, 16})},
                           {"out", tokens({0, 8, 16, 32, 0})}}));
  expectRow(op, call.with({{"actualSeqLengths", i32({0, 0})},
                           {"ssmStateIndices", i32({-1})},
                           {"stateRef", states({2, 4, 8, 16})},
                           {"out", tokens({0, 0, 0, 0, 0})}}));
  expectFault(op, call.with("actualSeqLengths", i32({1, 2, 0, 3, 0})).of(op));
  expectFault(op, call.with("ssmStateIndices", i32({-1, 0, 4, 3, -1})).of(op));
  expectFault(op, drafts.with("numAcceptedTokens", i32({0, 0, 1, 0})).of(op));
}

// The delta rule a token at a time, which the two chunked operators must match. Two heads share each key.
struct ChunkedRule {
  static constexpr int64_t kTokens = 8, kSize = 3, kRows = 3, kColumns = 2, kState = kRows * kColumns;

  ChunkedRule(int64_t batch, const Shape& bounds) : batch(batch), sequences(std::ssize(bounds) - 1) {
    for (int64_t head = 0; head < batch * 4; ++head) {
      for (int64_t sequence = 0; sequence < sequences; ++sequence) {
        double* const state = &last[(sequence * 4 + head) * kState];
        for (int64_t start = bounds[sequence]; start < bounds[sequence + 1]; start += kSize) {
          h.insert(h.end(), state, state + kState);
          for (int64_t t = start; t < std::min(start + kSize, bounds[sequence + 1]); ++t)
            step(head, t, t == start, state);
        }
      }
    }
  }

  // Any w and new values will do, given the u that goes with them.
  void step(int64_t head, int64_t t, bool begins, double* state) {
    const int64_t at = head * kTokens + t, key = (head / 2 * kTokens + t) * kRows;
    const double decay = std::exp(g[at] - (begins ? 0 : g[at - 1]));
    for (int64_t j = 0; j < kColumns; ++j) {
      const int64_t place = at * kColumns + j;
      news[place] = drawn[place];
      u[place] = news[place] +
                 sumOver(kRows, [&](int64_t i) { return w[at * kRows + i] * h.end()[i * kColumns + j - kState]; });
      for (int64_t i = 0; i < kRows; ++i) {
        double& cell = state[i * kColumns + j];
        cell = cell * decay + k[key + i] * news[place];
        out[place] += 0.5 * q[key + i] * cell;
      }
    }
  }

  void expectBoth(const Named& cut) const {
    const Shape ofH{batch, 4, std::ssize(h) / (batch * 4 * kState), kRows, kColumns};
    const Named both =
        cut.with({{"k", rounded(kF32, keys, k)}, {"g", rounded(kF32, {batch, 4, kTokens}, g)}, {"chunkSize", kSize}});
    const Named ofStates = both.with({{"w", rounded(kF32, {batch, 4, kTokens, kRows}, w)},
                                      {"u", rounded(kF32, values, u)},
                                      {"initialState", rounded(kF32, states, first)},
                                      {"hOut", rounded(kF32, ofH, h)}});
    expectRow(OP(ChunkGatedDeltaRuleFwdH), ofStates, within(2e-5));
    expectRow(OP(ChunkGatedDeltaRuleFwdH),
              ofStates.with({{"saveNewValue", true},
                             {"vNewOut", rounded(kF32, values, news)},
                             {"outputFinalState", true},
                             {"finalStateOut", rounded(kF32, states, last)}}),
              within(2e-5));
    const Named ofOutputs = both.with({{"q", rounded(kF32, keys, q)},
                                       {"v", rounded(kF32, values, news)},
                                       {"h", rounded(kF32, ofH, h)},
                                       {"scale", 0.5},
                                       {"out", rounded(kF32, values, out)}});
    expectRow(OP(ChunkFwdO), ofOutputs, within(2e-5));
    expectRefusal(OP(ChunkFwdO), ofOutputs.with("chunkIndices", ints({0, 1})), {"chunkIndices"});
    expectRefusal(OP(ChunkFwdO), ofOutputs.with("cuSeqlens", ints({0, 9})), {"cuSeqlens"});
  }

  int64_t batch;
  int64_t sequences;
  Shape keys{batch, 2, kTokens, kRows}, values{batch, 4, kTokens, kColumns},
      states{batch * sequences, 4, kRows, kColumns};
  Reals q = exactReals(keys, 1), k = exactReals(keys, 2), w = exactReals({batch, 4, kTokens, kRows}, 3);
  Reals g = exactReals({batch, 4, kTokens}, 4, 0.5), drawn = exactReals(values, 5), first = exactReals(states, 6);
  Reals last = first, u = drawn, news = Reals(u.size()), out = news, h;
};

TEST(ChunkedDeltaRule, OfABatch) { ChunkedRule(2, {0, 8}).expectBoth({}); }
TEST(ChunkedDeltaRule, OfPackedSequences) {
  ChunkedRule(1, {0, 4, 4, 7})
      .expectBoth({{"cuSeqlens", ints({0, 4, 4, 7})}, {"chunkIndices", ints({0, 0, 0, 1, 1, 0})}});
}

TEST(ChunkedDeltaRule, WithoutDecaysOrAState) {
  const auto tokens = [](Number a, Number b) { return bf16({a, b}, {1, 1, 2, 1}); };
  const HostTensor h = bf16({0, 6}, {1, 1, 2, 1, 1});
  expectRow(OP(ChunkGatedDeltaRuleFwdH), Named{{"k", tokens(2, 1)},
                                               {"w", tokens(9, 0.5)},
                                               {"u", tokens(3, 7)},
                                               {"chunkSize", 1},
                                               {"saveNewValue", true},
                                               {"hOut", h},
                                               {"vNewOut", tokens(3, 4)}});
  expectRow(OP(ChunkFwdO), {tokens(1, 2), tokens(2, 1), tokens(3, 4), h.reshaped({1, 1, 2, 1}), nullptr, nullptr,
                            nullptr, 1.0, 1, tokens(6, 20)});
}

}  // namespace
}  // namespace foothill::test
