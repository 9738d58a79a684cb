#include <cmath>
#include <numbers>

#include "tests/support/harness.h"

namespace foothill::test {
namespace {

constexpr double kLn2 = std::numbers::ln2;
constexpr int kUnreduced = 0, kAveraged = 1, kSummed = 2;
const auto kClose = within(1e-6, 1e-6);

HostTensor number(double value) { return f32({value}, {}); }

TEST(Loss, Distances) {
  const HostTensor x = f32({1, -2}), y = f32({0.5, 1}), grad = number(4);
  expectRow(OP(MseLoss), {x, y, kAveraged, number(4.625)});
  expectRow(OP(MseLoss), {blank(kF32, {0}), blank(kF32, {0}), kAveraged, number(kNaN)}, "the mean of nothing");
  expectRow(OP(MseLossBackward), {grad, x, y, kAveraged, f32({2, -12})});
  expectRow(OP(MseLossBackward), {grad, f32({1}), y, kSummed, f32({4})}, "self is broadcast");
  expectRow(OP(L1Loss), {x, y, kSummed, f32({3.5})});
  expectRow(OP(L1Loss), {i64({1, -2}), i64({3, 3}), kUnreduced, i64({2, 5})});
  expectRow(OP(L1LossBackward), {grad, x, f32({1, 1}), kSummed, f32({0, -4})});
  expectRow(OP(SmoothL1Loss), {x, y, kUnreduced, 1.0, f32({0.125, 2.5})});
  expectRow(OP(SmoothL1LossBackward), {grad, x, y, kSummed, 1.0, f32({2, -4})});
  expectRow(OP(SoftMarginLoss), {f32({0, 200}), f32({1, -1}), kUnreduced, f32({kLn2, 200})}, kClose);
  expectRow(OP(SoftMarginLossBackward), {grad, f32({0, 200}), f32({1, -1}), kSummed, f32({-2, 4})}, kClose);
  expectRefusal(OP(MseLoss), {x, y, 3, grad}, kInvalid, {"reduction"});
  expectRefusal(OP(MseLoss), {x, y, kSummed, x}, kInvalid, {"one element"});
  expectRefusal(OP(SmoothL1Loss), {x, y, kSummed, -1.0, grad}, kInvalid, {"beta"});
}

TEST(Loss, Probabilities) {
  const HostTensor ones = f32({1, 1}), logits = f32({0, -200}), half = f32({0.5, 0});
  expectRow(OP(BinaryCrossEntropy), {half, ones, nullptr, kUnreduced, f32({kLn2, 100})}, kClose);
  expectRow(OP(BinaryCrossEntropyBackward), {ones, half, f32({1, 0}), f32({3}), kUnreduced, f32({-6, 0})}, kClose);
  expectRow(OP(BinaryCrossEntropyWithLogits), {logits, ones, nullptr, f32({2}), kUnreduced, f32({2 * kLn2, 400})},
            kClose);
  expectRow(OP(BinaryCrossEntropyWithLogitsBackward),
            {ones, logits, ones, nullptr, f32({2}), kUnreduced, f32({-1, -2})}, kClose);
  expectRow(OP(BinaryCrossEntropyWithLogitsTargetBackward),
            {ones, logits, ones, nullptr, nullptr, kUnreduced, f32({0, 200})}, kClose);
  expectRow(OP(KlDiv), {f32({-2, -2}, {1, 2}), f32({1, 0}, {1, 2}), 3, false, number(2)}, kClose);
  expectRow(OP(KlDivBackward), {number(2), logits, half, kAveraged, false, f32({-0.5, 0})}, kClose);
  expectRow(OP(KlDivTargetBackward), {number(1), f32({-2, -2}), f32({1, 0}), kSummed, false, f32({3, 0})}, kClose);
}

TEST(NLLLoss, IgnoredSamplesCountForNothing) {
  const HostTensor x = f32({-1, -2, -kInf, kNaN, -5, -6}, {3, 2}), target = i64({1, -100, 0}), weight = f32({1, 3});
  expectRow(OP(NLLLoss), {x, target, weight, kAveraged, -100, number(2.75), number(4)});
  expectRow(OP(NLLLossBackward),
            {number(8), x, target, weight, kAveraged, -100, number(4), f32({0, -6, 0, 0, -2, 0}, {3, 2})}, kClose);
  const HostTensor image = f32({-1, -2, -3, -4}, {1, 2, 1, 2}), classes = i32({1, 0}, {1, 1, 2});
  expectRow(OP(NLLLoss2d), {image, classes, weight, kSummed, -100, number(11), number(4)});
  expectRow(OP(NLLLoss2dBackward),
            {number(1), image, classes, weight, kSummed, 0, number(3), f32({0, 0, -3, 0}, {1, 2, 1, 2})}, kClose);
  expectFault(OP(NLLLoss), {x, i64({1, 2, 0}), weight, kSummed, -100, number(0), number(0)});
}

TEST(CrossEntropy, Rows) {
  const HostTensor x = f32({1000, 1000}, {1, 2}), logarithms = f32({-kLn2, -kLn2}, {1, 2}),
                   gradient = f32({0.5, -0.5}, {1, 2});
  expectRow(OP(SoftmaxCrossEntropyWithLogits), {x, f32({0, 1}, {1, 2}), f32({kLn2}), gradient}, kClose);
  expectRow(OP(SoftmaxCrossEntropyWithLogits),
            {f32({-kInf, 3}, {1, 2}), f32({0, 1}, {1, 2}), f32({0}), f32({0, 0}, {1, 2})}, kClose);
  expectRow(OP(CrossEntropyLoss),
            {x, i64({1}), nullptr, "Mean", -100, 0.0, 0.0, false, f32({kLn2}), logarithms, nullptr, nullptr}, kClose);
  expectRow(OP(CrossEntropyLoss),
            {x, i64({1}), nullptr, "sum", -100, 0.0, 0.0, false, f32({kLn2}), logarithms, f32({0}), f32({0})}, kClose);
  expectRow(OP(CrossEntropyLossGrad),
            {number(1), logarithms, i64({1}), nullptr, nullptr, nullptr, "sum", -100, 0.0, 0.0, gradient}, kClose);
  expectRefusal(OP(CrossEntropyLoss),
                {x, i64({1}), nullptr, "sum", -100, 0.0, 0.0, true, f32({0}), x, nullptr, nullptr}, kInvalid,
                {"returnZloss"});
}

TEST(MultilabelMarginLoss, LabelsEndAtTheFirstNegativeOne) {
  expectRow(OP(MultilabelMarginLoss), {f32({1, 2, 4, 3}), i64({3, 0, -1, 1}), kSummed, number(2), f32({1, 0, 0, 1})});
}

// Of the four paths through two steps, three spell the label.
TEST(CtcLoss, Rows) {
  const HostTensor x = full(kF32, {2, 1, 2}, -kLn2), target = i64({1}, {1, 1}), loss = f32({-std::log(0.75)});
  const HostTensor alpha = f32({-kLn2, -kLn2, -kInf, -2 * kLn2, -kLn2, -2 * kLn2}, {1, 2, 3});
  expectRow(OP(CtcLoss), {x, target, ints({2}), ints({1}), 0, false, loss, alpha}, kClose);
  expectRow(OP(CtcLossBackward),
            {f32({6}), x, target, ints({2}), ints({1}), loss, alpha, 0, false, f32({1, -1, 1, -1}, {2, 1, 2})},
            within(1e-5, 0));
  expectRefusal(OP(CtcLoss), {x, target, ints({3}), ints({1}), 0, false, loss, alpha}, kInvalid, {"inputLengths"});
}

// The first sample has two labels and one step. The second has one label, which it surely spells.
TEST(CtcLoss, ZeroInfinityClearsImpossibleSamples) {
  const HostTensor x = f32({-1, -1, -1, -kInf, 0, -kInf}, {1, 2, 3}), targets = i64({1, 2, 1});
  const HostTensor alpha = f32({-1, -1, -kInf, -kInf, -kInf, -kInf, 0, -kInf, -kInf, -kInf}, {2, 1, 5});
  const Arg steps = ints({1, 1}), lengths = ints({2, 1});
  expectRow(OP(CtcLoss), {x, targets, steps, lengths, 0, false, f32({kInf, 0}), alpha}, kClose);
  expectRow(OP(CtcLoss), {x, targets, steps, lengths, 0, true, f32({0, 0}), alpha}, kClose);
  for (const double loss : {kInf, 0.0}) {
    expectRow(OP(CtcLossBackward),
              {f32({1, 1}), x, targets, steps, lengths, f32({loss, 0}), alpha, 0, true, full(kF32, x.shape, 0)},
              kClose);
  }
}

TEST(BinaryCrossEntropy, FaultsOnWhatIsNoProbability) {
  const HostTensor halves = f32({0.5, 0.5});
  for (const double bad : {-0.25, 1.25, kNaN}) {
    expectFault(OP(BinaryCrossEntropy), {f32({0.5, bad}), halves, nullptr, kSummed, number(0)}, {"position 1"});
    expectFault(OP(BinaryCrossEntropy), {halves, f32({0.5, bad}), nullptr, kUnreduced, halves}, {"position 1"});
  }
}

TEST(Loss, WeightsScaleEachTerm) {
  const HostTensor ones = f32({1, 1}), zeros = f32({0, 0}), weight = f32({1, 3}), losses = f32({kLn2, 3 * kLn2});
  expectRow(OP(BinaryCrossEntropy), {f32({0.5, 0.5}), ones, weight, kUnreduced, losses}, kClose);
  expectRow(OP(BinaryCrossEntropyWithLogits), {zeros, ones, weight, nullptr, kUnreduced, losses}, kClose);
  expectRow(OP(BinaryCrossEntropyWithLogitsBackward),
            {ones, zeros, ones, weight, nullptr, kUnreduced, f32({-0.5, -1.5})}, kClose);
  expectRow(OP(BinaryCrossEntropyWithLogitsTargetBackward), {ones, zeros, ones, weight, f32({2}), kUnreduced, losses},
            kClose);
  const HostTensor logarithms = f32({-kLn2, -kLn2}, {1, 2}), none = blank(kF32, {0});
  expectRow(OP(CrossEntropyLoss),
            {logarithms, i64({1}), weight, "sum", -100, 0.0, 0.0, false, f32({3 * kLn2}), logarithms, none, none},
            kClose);
  expectRow(
      OP(CrossEntropyLossGrad),
      {number(1), logarithms, i64({1}), weight, f32({5}), f32({7}), "sum", -100, 0.0, 0.0, f32({1.5, -1.5}, {1, 2})},
      kClose);
}

TEST(Chip910BLoss, MultilabelMarginLimitsItsElements) {
  const auto with = [](int64_t rows) {
    const HostTensor scores = blank(kF32, {rows, 2});
    return Args{scores, blank(kI64, {rows, 2}), 0, blank(kF32, {rows}), scores};
  };
  expectAccepted(OP(MultilabelMarginLoss), with(50000));
  expectRefusal(OP(MultilabelMarginLoss), with(50001), kInvalid, {"self", "100000"});
}

}  // namespace
}  // namespace foothill::test
