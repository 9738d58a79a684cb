// Activations made of straight pieces, and their gradients. At a corner the slope is the one that PyTorch takes.
#include "math/axis.h"
#include "ops/common/scalars.h"
#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kRectifiedOnChips = kSingleOrHalf | kIndices | DTypeSet{DType::kI8, DType::kU8};

Value leaky(Value x, Value passed, const Term& slope) { return where(x > 0, passed, passed * slope); }

Value isAtMost(Value x, ScalarInput threshold) {
  const Fit fit = fitOf(threshold, x.dtype());
  return fit == Fit::kWithin ? x <= Term(threshold) : x.graph->constant(fit == Fit::kAbove ? 1 : 0, DType::kBool);
}

Value sixfoldHardsigmoid(Value x) { return clamp(x + 3, 0, 6); }

double nonNegativeNumber(ScalarInput scalar) {
  const double value = realNumber(scalar);
  if (!(value >= 0)) refuse("{} is {}, but must be 0 or more", scalar.name(), value);
  return value;
}

Value shrunk(Value x, double limit, double amount) {
  return where(abs(x) <= limit, 0, where(x > 0, x - amount, x + amount));
}

void storeShrinkGradient(Graph& g, Input gradOutput, Input self, double limit, Output gradInput) {
  const auto [grad, x] = operands(g, kActivated, gradOutput, self, gradInput);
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

void aclnnRelu(Graph& g, Input self, Output out) {
  g.store(relu(operand(g, takes(kCoreArithmetic, kRectifiedOnChips), self, out)), out);
}
void aclnnInplaceRelu(Graph& g, Output selfRef) { aclnnRelu(g, selfRef, selfRef); }

void aclnnThreshold(Graph& g, Input self, ScalarInput threshold, ScalarInput value, Output out) {
  require::dtypeIn(kReals, threshold, value);
  const Value x = operand(g, takes(kCoreArithmetic, kCoreArithmetic - DTypeSet{DType::kF64}), self, out);
  g.store(where(isAtMost(x, threshold), fillValue(g, value, x.dtype()), x), out);
}
void aclnnInplaceThreshold(Graph& g, Output selfRef, ScalarInput threshold, ScalarInput value) {
  aclnnThreshold(g, selfRef, threshold, value, selfRef);
}

void aclnnThresholdBackward(Graph& g, Input gradOutput, Input self, ScalarInput threshold, Output out) {
  constexpr Takes kTaken{
      .any = kCoreArithmetic, .ascend910B = kRectifiedOnChips - DTypeSet{DType::kI64}, .ascend950 = kRectifiedOnChips};
  require::dtypeIn(kReals, threshold);
  const auto [grad, x] = operands(g, kTaken, gradOutput, self, out);
  g.store(where(isAtMost(x, threshold), 0, grad), out);
}

void aclnnLeakyRelu(Graph& g, Input self, ScalarInput negativeSlope, Output out) {
  const Value x = operand(g, takes(kFloats), self, out);
  g.store(leaky(x, x, realNumber(negativeSlope)), out);
}
void aclnnInplaceLeakyRelu(Graph& g, Output selfRef, ScalarInput negativeSlope) {
  aclnnLeakyRelu(g, selfRef, negativeSlope, selfRef);
}

void aclnnLeakyReluBackward(Graph& g, Input gradOutput, Input self, ScalarInput negativeSlope, bool selfIsResult,
                            Output out) {
  // With a negative slope, a result does not tell the sign of its input.
  const double slope = selfIsResult ? nonNegativeNumber(negativeSlope) : realNumber(negativeSlope);
  const auto [grad, x] = operands(g, takes(kFloats), gradOutput, self, out);
  g.store(leaky(x, grad, slope), out);
}

void aclnnPrelu(Graph& g, Input self, Input weight, Output out) {
  require::dtypeIn(kActivated[g.chip()], weight);
  const Value given = operand(g, kActivated, self, out);
  const Shape shape = channelWeightShape(self, weight);
  const Value x = cast(given, promote(given.dtype(), weight.dtype()));
  g.store(leaky(x, x, reshape(g.load(weight, x.dtype()), shape)), out);
}

void aclnnPreluBackward(Graph& g, Input gradOutput, Input self, Input weight, Output gradInput, Output gradWeight) {
  require::dtypeIn(kActivated[g.chip()], weight, gradWeight);
  require::sameShape(gradInput, self);
  const auto [grad, x] = floatingOperands(g, kActivated, gradOutput, self, gradInput);
  const Shape shape = channelWeightShape(self, weight);
  require::sameShape(gradWeight, weight);

  const Axes summed = Axes::all(self.rank()) - (weight.count() == 1 ? Axes() : Axes::only(1));
  const Value ofWeight = sum(where(x > 0, 0, x * grad), summed);
  g.store(leaky(x, grad, reshape(g.load(weight, x.dtype()), shape)), gradInput);
  g.store(reshape(ofWeight, weight.shape()), gradWeight);
}

void aclnnHardtanhBackward(Graph& g, Input gradOutput, Input self, ScalarInput min, ScalarInput max, Output out) {
  const auto [grad, x] = operands(g, kActivated, gradOutput, self, out);
  g.store(where((x <= realNumber(min)) | (x >= realNumber(max)), 0, grad), out);
}

void aclnnHardsigmoid(Graph& g, Input self, Output out) {
  constexpr DTypeSet kInteger{DType::kI32};
  const Value x = operand(g, takes(kFloats | kInteger, kSingleOrHalf | kInteger), self, out);
  g.store(sixfoldHardsigmoid(cast(x, promote(x.dtype(), DType::kF32))) / 6, out);
}
void aclnnInplaceHardsigmoid(Graph& g, Output self) { aclnnHardsigmoid(g, self, self); }

void aclnnHardsigmoidBackward(Graph& g, Input gradOutput, Input self, Output out) {
  const auto [grad, x] = operands(g, kActivated, gradOutput, self, out);
  g.store(where(abs(x) < 3, grad / 6, 0), out);
}

void aclnnHardswish(Graph& g, Input self, Output out) {
  const Value x = wide(operand(g, kActivated, self, out));
  g.store(x * (sixfoldHardsigmoid(x) / 6), out);
}
void aclnnInplaceHardswish(Graph& g, Output self) { aclnnHardswish(g, self, self); }

void aclnnHardswishBackward(Graph& g, Input gradOutput, Input self, Output out) {
  const auto [grad, x] = floatingOperands(g, kActivated, gradOutput, self, out);
  g.store(where(x < -3, 0, where(x > 3, grad, grad * (x / 3 + 0.5))), out);
}

void aclnnHardswishBackwardV2(Graph& g, Input gradOutput, Input self, Output out) {
  const auto [grad, x] = floatingOperands(g, kActivated, gradOutput, self, out);
  g.store(where(x <= -3, 0, where(x >= 3, grad, grad * (x / 3 + 0.5))), out);
}

void aclnnHardshrink(Graph& g, Input self, ScalarInput lambd, Output out) {
  const Value x = operand(g, kActivated, self, out);
  g.store(where(abs(x) <= realNumber(lambd), 0, x), out);
}

void aclnnHardshrinkBackward(Graph& g, Input gradOutput, Input self, ScalarInput lambd, Output gradInput) {
  storeShrinkGradient(g, gradOutput, self, realNumber(lambd), gradInput);
}

void aclnnSoftshrink(Graph& g, Input self, ScalarInput lambd, Output out) {
  const double limit = nonNegativeNumber(lambd);
  g.store(shrunk(operand(g, kActivated, self, out), limit, limit), out);
}

void aclnnSoftshrinkBackward(Graph& g, Input gradOutput, Input self, ScalarInput lambda, Output gradInput) {
  storeShrinkGradient(g, gradOutput, self, nonNegativeNumber(lambda), gradInput);
}

void aclnnShrink(Graph& g, Input self, ScalarInput lambd, ScalarInput bias, Output out) {
  const Value x = operand(g, takes(kFloats, {DType::kF16, DType::kF32}), self, out);
  g.store(shrunk(x, nonNegativeNumber(lambd), realNumber(bias)), out);
}

void aclnnHeaviside(Graph& g, Input input, Input values, Output out) {
  const auto [x, atZero] = operands(g, takes(kCoreReals, kSingleOrHalf), input, values, out);
  g.store(where(equal(x, 0), atZero, cast(x > 0, x.dtype())), out);
}

}  // namespace foothill::ops
