// Activations made of straight pieces, and their gradients. At a corner the slope is the one that PyTorch takes.
#include "math/axis.h"
#include "ops/common/scalars.h"
#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kRectifiedOnChips = kSingleOrHalf | kIndices | DTypeSet{DType::kI8, DType::kU8};
constexpr Rules kPiecewise{kExact, {rule::like(kActivation)}};
constexpr Rules kLeaky{kExact, {rule::dtypes("@inputs", kFloats), kRealScalars, kInexactOut}};
constexpr Rules kSoftshrink{kExact, {rule::like(kActivation), rule::range("@scalars", 0)}};

Value leaky(Value x, Value passed, const Term& slope) { return where(x > 0, passed, passed * slope); }

Value isAtMost(Value x, ScalarInput threshold) {
  const Fit fit = fitOf(threshold, x.dtype());
  return fit == Fit::kWithin ? x <= Term(threshold) : x.graph->constant(fit == Fit::kAbove ? 1 : 0, DType::kBool);
}

Value sixfoldHardsigmoid(Value x) { return clamp(x + 3, 0, 6); }

Value shrunk(Value x, double limit, double amount) {
  return where(x < -limit, x + amount, where(x <= limit, 0, x - amount));
}

void storeShrinkGradient(Graph& g, Input gradOutput, Input self, double limit, Output gradInput) {
  const auto [grad, x] = operands(g, gradOutput, self, gradInput);
  g.store(where(abs(x) <= limit, 0, grad), gradInput);
}

// Axis 1 counts the channels. Returns the shape in which the weights broadcast over self.
Shape channelWeightShape(Input self, Input weight) {
  self.checkRank();
  weight.checkRank();
  const int64_t channels = self.rank() > 1 ? self.shape()[1] : 1;
  if (weight.count() != 1 && weight.count() != channels) {
    refuse("weight has shape {}, but must have 1 element or one for each of the {} channels of self", weight.shape(),
           channels);
  }
  Shape shape;
  for (int axis = 0; axis < self.rank(); ++axis) shape.push(axis == 1 ? weight.count() : 1);
  return shape;
}

}  // namespace

extern constexpr Rules aclnnReluRules{
    kExact, {rule::dtypes("@inputs", {.any = kCoreArithmetic, .chips = kRectifiedOnChips}), kNoBoolOut, kCastableOut}};
void aclnnRelu(Graph& g, Input self, Output out) { g.store(relu(operand(g, self, out)), out); }
void aclnnInplaceRelu(Graph& g, Output selfRef) { aclnnRelu(g, selfRef, selfRef); }

extern constexpr Rules aclnnThresholdRules{
    kExact,
    {rule::dtypes("@inputs", {.any = kCoreArithmetic, .chips = kCoreArithmetic - kDouble}), kRealScalars, kNoBoolOut,
     kCastableOut}};
void aclnnThreshold(Graph& g, Input self, ScalarInput threshold, ScalarInput value, Output out) {
  const Value x = operand(g, self, out);
  g.store(where(isAtMost(x, threshold), fillValue(g, value, x.dtype()), x), out);
}
void aclnnInplaceThreshold(Graph& g, Output selfRef, ScalarInput threshold, ScalarInput value) {
  aclnnThreshold(g, selfRef, threshold, value, selfRef);
}

extern constexpr Rules aclnnThresholdBackwardRules{
    kExact,
    {rule::dtypes("@inputs", {.any = kCoreArithmetic, .chips = kCoreArithmetic - kDouble}), kRealScalars, kNoBoolOut,
     kCastableOut, rule::promoteTo("@inputs", kRectifiedOnChips - DTypeSet{DType::kI64}).on(k910B),
     rule::promoteTo("@inputs", kRectifiedOnChips).on(k950)}};
void aclnnThresholdBackward(Graph& g, Input gradOutput, Input self, ScalarInput threshold, Output out) {
  const auto [grad, x] = operands(g, gradOutput, self, out);
  g.store(where(isAtMost(x, threshold), 0, grad), out);
}

extern constexpr Rules aclnnLeakyReluRules = kLeaky;
void aclnnLeakyRelu(Graph& g, Input self, ScalarInput negativeSlope, Output out) {
  const Value x = operand(g, self, out);
  g.store(leaky(x, x, negativeSlope.real()), out);
}
void aclnnInplaceLeakyRelu(Graph& g, Output selfRef, ScalarInput negativeSlope) {
  aclnnLeakyRelu(g, selfRef, negativeSlope, selfRef);
}

extern constexpr Rules aclnnLeakyReluBackwardRules = kLeaky;
void aclnnLeakyReluBackward(Graph& g, Input gradOutput, Input self, ScalarInput negativeSlope, bool selfIsResult,
                            Output out) {
  // With a negative slope, a result does not tell the sign of its input.
  const double slope = negativeSlope.real();
  if (selfIsResult && !(slope >= 0))
    refuse("negativeSlope is {}, but must be 0 or more if selfIsResult is true", slope);
  const auto [grad, x] = operands(g, gradOutput, self, out);
  g.store(leaky(x, grad, slope), out);
}

extern constexpr Rules aclnnPreluRules = kPiecewise;
void aclnnPrelu(Graph& g, Input self, Input weight, Output out) {
  const Value given = operand(g, self, out);
  const Shape shape = channelWeightShape(self, weight);
  const Value x = cast(given, promote(given.dtype(), weight.dtype()));
  g.store(leaky(x, x, reshape(g.load(weight, x.dtype()), shape)), out);
}

extern constexpr Rules aclnnPreluBackwardRules{
    kAccumulated, {rule::dtypes("@inputs gradWeight", kActivated), rule::dtypes("gradInput", kInexact)}};
void aclnnPreluBackward(Graph& g, Input gradOutput, Input self, Input weight, Output gradInput, Output gradWeight) {
  require::sameShape(gradInput, self);
  const auto [grad, x] = floatingOperands(g, gradOutput, self, gradInput);
  const Shape shape = channelWeightShape(self, weight);
  require::sameShape(gradWeight, weight);

  const Axes summed = Axes::all(self.rank()) - (weight.count() == 1 ? Axes() : Axes::only(1));
  const Value ofWeight = sum(where(x > 0, 0, x * grad), summed);
  g.store(leaky(x, grad, reshape(g.load(weight, x.dtype()), shape)), gradInput);
  g.store(reshape(ofWeight, weight.shape()), gradWeight);
}

extern constexpr Rules aclnnHardtanhBackwardRules = kPiecewise;
void aclnnHardtanhBackward(Graph& g, Input gradOutput, Input self, ScalarInput min, ScalarInput max, Output out) {
  const auto [grad, x] = operands(g, gradOutput, self, out);
  g.store(where(x <= min.real(), 0, where(x >= max.real(), 0, grad)), out);
}

extern constexpr Rules aclnnHardsigmoidRules{
    kExact,
    {rule::dtypes("@inputs", {.any = kFloats | DTypeSet{DType::kI32}, .chips = kSingleOrHalf | DTypeSet{DType::kI32}}),
     kNoBoolOut, kCastableOut}};
void aclnnHardsigmoid(Graph& g, Input self, Output out) {
  const Value x = operand(g, self, out);
  g.store(sixfoldHardsigmoid(cast(x, promote(x.dtype(), DType::kF32))) / 6, out);
}
void aclnnInplaceHardsigmoid(Graph& g, Output self) { aclnnHardsigmoid(g, self, self); }

extern constexpr Rules aclnnHardsigmoidBackwardRules = kPiecewise;
void aclnnHardsigmoidBackward(Graph& g, Input gradOutput, Input self, Output out) {
  const auto [grad, x] = operands(g, gradOutput, self, out);
  g.store(where(abs(x) < 3, grad / 6, 0), out);
}

extern constexpr Rules aclnnHardswishRules = kPiecewise;
void aclnnHardswish(Graph& g, Input self, Output out) {
  const Value x = wide(operand(g, self, out));
  g.store(x * (sixfoldHardsigmoid(x) / 6), out);
}
void aclnnInplaceHardswish(Graph& g, Output self) { aclnnHardswish(g, self, self); }

extern constexpr Rules aclnnHardswishBackwardRules = kPiecewise;
void aclnnHardswishBackward(Graph& g, Input gradOutput, Input self, Output out) {
  const auto [grad, x] = floatingOperands(g, gradOutput, self, out);
  g.store(where(x < -3, 0, where(x > 3, grad, grad * (x / 3 + 0.5))), out);
}

extern constexpr Rules aclnnHardswishBackwardV2Rules = kPiecewise;
void aclnnHardswishBackwardV2(Graph& g, Input gradOutput, Input self, Output out) {
  const auto [grad, x] = floatingOperands(g, gradOutput, self, out);
  g.store(where(x <= -3, 0, where(x >= 3, grad, grad * (x / 3 + 0.5))), out);
}

extern constexpr Rules aclnnHardshrinkRules = kPiecewise;
void aclnnHardshrink(Graph& g, Input self, ScalarInput lambd, Output out) {
  const Value x = operand(g, self, out);
  g.store(where(abs(x) <= lambd.real(), 0, x), out);
}

extern constexpr Rules aclnnHardshrinkBackwardRules = kPiecewise;
void aclnnHardshrinkBackward(Graph& g, Input gradOutput, Input self, ScalarInput lambd, Output gradInput) {
  storeShrinkGradient(g, gradOutput, self, lambd.real(), gradInput);
}

extern constexpr Rules aclnnSoftshrinkRules = kSoftshrink;
void aclnnSoftshrink(Graph& g, Input self, ScalarInput lambd, Output out) {
  const double limit = lambd.real();
  g.store(shrunk(operand(g, self, out), limit, limit), out);
}

extern constexpr Rules aclnnSoftshrinkBackwardRules = kSoftshrink;
void aclnnSoftshrinkBackward(Graph& g, Input gradOutput, Input self, ScalarInput lambda, Output gradInput) {
  storeShrinkGradient(g, gradOutput, self, lambda.real(), gradInput);
}

extern constexpr Rules aclnnShrinkRules{kExact,
                                        {rule::dtypes("@inputs", {.any = kFloats, .chips = {DType::kF16, DType::kF32}}),
                                         kRealScalars, kInexactOut, rule::range("lambd", 0)}};
void aclnnShrink(Graph& g, Input self, ScalarInput lambd, ScalarInput bias, Output out) {
  const Value x = operand(g, self, out);
  g.store(shrunk(x, lambd.real(), bias.real()), out);
}

extern constexpr Rules aclnnHeavisideRules{
    kExact,
    {rule::dtypes("@inputs", kRealsButDoubleOnChips), outFor({.any = kCoreReals, .chips = kSingleOrHalf}), kCastableOut,
     rule::promoteTo("@inputs", kSingleOrHalf).on(kChips)}};
void aclnnHeaviside(Graph& g, Input input, Input values, Output out) {
  const auto [x, atZero] = operands(g, input, values, out);
  g.store(where(equal(x, 0), atZero, cast(x > 0, x.dtype())), out);
}

}  // namespace foothill::ops
