#include <cmath>

#include "tests/support/harness.h"
#include "tests/support/named.h"
#include "tests/support/slopes.h"

namespace foothill::test {
namespace {

// Sequences of 3, 0 and 2 tokens.
struct DeltaCase {
  static constexpr int64_t kTokens = 5, kKeyHeads = 2, kHeads = 4;

  aclDataType dtype;
  int64_t rows = 3;
  int64_t columns = 19;
  aclDataType stateDType = dtype;
  Shape keys{kTokens, kKeyHeads, columns}, values{kTokens, kHeads, rows}, heads{kTokens, kHeads};
  Reals q = exactReals(keys, 1), k = exactReals(keys, 2, 0.25), v = exactReals(values, 3);
  Reals beta = exactReals(heads, 4), g = exactReals(heads, 5, 0.5);
  Reals gk = exactReals({kTokens, kHeads, columns}, 6, 0.25);
  Reals out = v;

  [[nodiscard]] int64_t stateSize() const { return kHeads * rows * columns; }
  [[nodiscard]] HostTensor ofStates(const Reals& states) const {
    return rounded(stateDType, {std::ssize(states) / stateSize(), kHeads, rows, columns}, states);
  }
  void step(int64_t t, double* state) {
    for (int64_t line = 0; line < kHeads * rows; ++line) {
      const int64_t head = t * kHeads + line / rows, key = head / (kHeads / kKeyHeads) * columns;
      double* const s = state + line * columns;
      for (int64_t j = 0; j < columns; ++j) s[j] *= std::exp(g[head] + gk[head * columns + j]);
      const double change =
          beta[head] * (v[t * kHeads * rows + line] - std::inner_product(s, s + columns, &k[key], 0.0));
      for (int64_t j = 0; j < columns; ++j) s[j] += change * k[key + j];
      out[t * kHeads * rows + line] = 0.5 * std::inner_product(s, s + columns, &q[key], 0.0);
    }
  }
  [[nodiscard]] Named row() const {
    return {{"query", rounded(dtype, keys, q)},
            {"key", rounded(dtype, keys, k)},
            {"value", rounded(dtype, values, v)},
            {"beta", rounded(dtype, heads, beta)},
            {"g", rounded(kF32, heads, g)},
            {"actualSeqLengths", i32({3, 0, 2})},
            {"scaleValue", 0.5},
            {"out", rounded(dtype, values, out)}};
  }

  Named recurrentRow(bool speculates) {
    const std::vector<int64_t> slots{4, 0, 5, 2, 1};
    const Reals before = exactReals({6, stateSize()}, 7);
    Reals after = before, state;
    for (int64_t t = 0; t < kTokens; ++t) {
      if (t == 0 || t == 3) {
        const double* first = &before[slots[t + (speculates ? 1 : 0)] * stateSize()];
        state.assign(first, first + stateSize());
      }
      step(t, state.data());
      std::ranges::copy(state, &after[slots[t] * stateSize()]);
    }
    return row().with({{"stateRef", becomes(ofStates(before), ofStates(after))},
                       {"ssmStateIndices", i32({4, 0, 5, 2, 1})},
                       {"gk", rounded(kF32, {kTokens, kHeads, columns}, gk)},
                       {"numAcceptedTokens", speculates ? Arg(i32({2, 1, 2})) : Arg(nullptr)}});
  }

  Named chunkRow() {
    std::ranges::fill(gk, 0);
    const Reals before = exactReals({3, stateSize()}, 7);
    Reals after = before;
    for (int64_t t = 0; t < kTokens; ++t) step(t, &after[t < 3 ? 0 : 2 * stateSize()]);
    return row().with({{"initialState", ofStates(before)}, {"finalState", ofStates(after)}});
  }
};

void expectDeltaRules(aclDataType dtype) {
  const Tolerance tolerance{.ulps = 1, .absolute = 1e-5};
  for (const bool speculates : {true, false}) {
    expectRow(OP(RecurrentGatedDeltaRule), DeltaCase{dtype}.recurrentRow(speculates), tolerance);
  }
  expectRow(OP(ChunkGatedDeltaRule), DeltaCase{dtype}.chunkRow(), tolerance);
}
TEST(GatedDeltaRule, InF32) { expectDeltaRules(kF32); }
TEST(GatedDeltaRule, InBF16) { expectDeltaRules(kBF16); }
TEST(Chip910BGatedDeltaRule, InBF16) { expectDeltaRules(kBF16); }
TEST(Chip950GatedDeltaRule, InBF16) { expectDeltaRules(kBF16); }

TEST(Chip950GatedDeltaRule, WithAStateInF32) {
  expectRow(OP(ChunkGatedDeltaRule), DeltaCase{.dtype = kBF16, .stateDType = kF32}.chunkRow(),
            {.ulps = 1, .absolute = 1e-5});
}

TEST(GatedDeltaRule, OfALargeStateWithoutGates) {
  DeltaCase large{kF32, 35, 128};
  std::ranges::fill(large.beta, 1);
  std::ranges::fill(large.g, 0);
  const Op& op = OP(ChunkGatedDeltaRule);
  expectRowIn(kDense, op, large.chunkRow().with({{"beta", nullptr}, {"g", nullptr}}).of(op), within(2e-4));
}

TEST(GatedDeltaRule, FaultsOnLengthsThatDoNotFit) {
  const Op& op = OP(RecurrentGatedDeltaRule);
  const Named row = DeltaCase{kF32}.recurrentRow(true);
  expectFault(op, row.with("actualSeqLengths", i32({3, 0, 1})).of(op));
  expectFault(op, row.with("actualSeqLengths", i32({4, -1, 2})).of(op));
  expectFault(op, row.with("numAcceptedTokens", i32({2, 1, 3})).of(op));
  expectFault(op, row.with("ssmStateIndices", i32({4, 6, 5, 2, 1})).of(op));
}

}  // namespace
}  // namespace foothill::test
