#include <algorithm>
#include <cmath>

#include "tests/support/harness.h"
#include "tests/support/reals.h"

namespace foothill::test {
namespace {

// One device's share, the tokens 100 to 227. F16 holds its logits exactly.
struct VocabularyShare {
  static constexpr int64_t kWidth = 2, kTokens = 128, kFirst = 100;

  explicit VocabularyShare(int64_t rowCount) : rows(rowCount) {}

  HostTensor column(aclDataType dtype, const auto& element) const { return rounded(dtype, {rows}, element); }
  HostTensor table(aclDataType dtype, const auto& element) const { return rounded(dtype, {rows, kTokens}, element); }
  static int64_t targetOf(int64_t row) { return kFirst - 1 + row * 43 % (kTokens + 2); }
  static bool isHere(int64_t row) { return targetOf(row) >= kFirst && targetOf(row) < kFirst + kTokens; }
  double logitAt(int64_t place) const {
    return sumOver(kWidth, [&](int64_t h) {
      return realAt(input, place / kTokens * kWidth + h) * realAt(weight, place % kTokens * kWidth + h);
    });
  }

  int64_t rows;
  HostTensor input = eighths(kF16, {rows, kWidth}, 1);
  HostTensor weight = eighths(kF16, {kTokens, kWidth}, 2);
  HostTensor logits = table(kF16, [&](int64_t place) { return logitAt(place); });
  HostTensor greatest = column(kF32, [&](int64_t row) {
    double most = -kInf;
    for (int64_t token = 0; token < kTokens; ++token) most = std::max(most, realAt(logits, row * kTokens + token));
    return most;
  });
  double shifted(int64_t place) const { return realAt(logits, place) - realAt(greatest, place / kTokens); }
  HostTensor totals = column(kF32, [&](int64_t row) {
    return sumOver(kTokens, [&](int64_t token) { return std::exp(shifted(row * kTokens + token)); });
  });
  HostTensor softmax =
      table(kF32, [&](int64_t place) { return std::exp(shifted(place)) / realAt(totals, place / kTokens); });
  HostTensor places = column(kI32, [](int64_t row) { return isHere(row) ? targetOf(row) - kFirst : 0; });
  HostTensor predicted =
      column(kF32, [&](int64_t row) { return isHere(row) ? shifted(row * kTokens + targetOf(row) - kFirst) : 0; });
  HostTensor mask = rounded(kU8, {(rows + 7) / 8}, [&](int64_t byte) {
    return sumOver(8, [&](int64_t bit) { return byte * 8 + bit < rows && isHere(byte * 8 + bit) ? 0 : 1 << bit; });
  });
};

// The longer one is computed in pieces.
constexpr std::array kSplitRows{11, 515};

TEST(SplitVocabulary, Statistics) {
  for (const int rows : kSplitRows) {
    const VocabularyShare s(rows);
    for (const Arg& logits : {Arg(s.logits), Arg(nullptr)}) {
      expectRowIn(rows < 100 ? kStrided : kDense, OP(FusedLinearOnlineMaxSum),
                  {s.input, s.weight, s.column(kI32, VocabularyShare::targetOf), 100, 227, s.greatest, s.totals,
                   s.predicted, s.mask, s.places, logits},
                  within(0, 2e-6));
    }
  }
}

TEST(SplitVocabulary, Loss) {
  const Op op = OP(FusedCrossEntropyLossWithMaxSum);
  const VocabularyShare s(3);
  const HostTensor loss =
      s.column(kF32, [&](int64_t row) { return std::log(realAt(s.totals, row)) - realAt(s.predicted, row); });
  expectRow(op, {s.greatest, s.totals, s.predicted, 0, nullptr, nullptr, s.logits, loss, s.softmax}, ulps(4));
  expectRow(op, {s.greatest, s.totals, s.predicted, 0, nullptr, nullptr, nullptr, loss, nullptr}, ulps(4));
}

TEST(SplitVocabulary, Gradients) {
  constexpr int64_t kTokens = VocabularyShare::kTokens;
  const Op op = OP(FusedLinearCrossEntropyLossGrad);
  for (const int rows : kSplitRows) {
    const VocabularyShare s(rows);
    const HostTensor grad = eighths(kF32, {rows}, 3);
    const auto ofLogit = [&](int64_t row, int64_t token) {
      const bool isTarget = VocabularyShare::targetOf(row) == token + VocabularyShare::kFirst;
      return (realAt(s.softmax, row * kTokens + token) - (isTarget ? 1 : 0)) * realAt(grad, row);
    };
    const HostTensor ofInput = rounded(kF16, s.input.shape, [&](int64_t i) {
      return sumOver(kTokens,
                     [&](int64_t token) { return ofLogit(i / 2, token) * realAt(s.weight, token * 2 + i % 2); });
    });
    const HostTensor ofWeight = rounded(kF16, s.weight.shape, [&](int64_t i) {
      return sumOver(rows, [&](int64_t row) { return ofLogit(row, i / 2) * realAt(s.input, row * 2 + i % 2); });
    });
    const Tolerance tolerance{.ulps = 1, .absolute = 1e-5};
    const Layout layout = rows < 100 ? kStrided : kDense;
    expectRowIn(layout, op,
                {grad, s.input, s.weight, s.mask, s.places, 0, nullptr, nullptr, s.softmax, ofInput, ofWeight},
                tolerance);
    expectRowIn(layout, op,
                {grad, s.input, s.weight, s.mask, s.places, 0, s.greatest, s.totals, nullptr, ofInput, ofWeight},
                tolerance);
    expectRefusal(op, {grad, s.input, s.weight, s.mask, s.places, 0, s.greatest, nullptr, nullptr, ofInput, ofWeight},
                  kNull, {"sumExpLogits"});
  }
}

}  // namespace
}  // namespace foothill::test
