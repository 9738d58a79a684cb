// Gated linear units: one half of a tensor, through an activation, scales the other half.
#include "math/gates.h"
#include "ops/pointwise/activations.h"
#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr Rules kAlikeWithAnAxis{
    kFunction,
    {rule::sameDType("self x input gradOut gradOutput yGrad gelu @outputs"), rule::ranks("self x input", 1, kMaxRank)}};
constexpr Rules kGlu{kFunction, {rule::dtypes("self", kFloats), rule::like(kAlikeWithAnAxis)}};
constexpr Rules kSwiGlu{kFunction, {rule::dtypes("x", kActivated), rule::like(kAlikeWithAnAxis)}};
constexpr Rules kGeGlu{kFunction, {rule::dtypes("self", kActivated), rule::like(kAlikeWithAnAxis), kGeluFormNumbers}};

// The axis that is halved. `halved` has the shape of a half.
int halvedAxis(Input whole, int64_t dim, Input halved) {
  const int axis = require::axisOf(whole, "dim", dim);
  Shape shape(whole.shape());
  if (shape[axis] % 2 != 0)
    refuse("{} has shape {}, but must have an even extent on axis {}", whole.name(), whole.shape(), axis);
  shape[axis] /= 2;
  require::shapeIs(halved, shape);
  return axis;
}

// The half that goes through the activation is `a`.
OperandPair halvesOf(Value whole, int axis, bool activatesFirst) {
  const int64_t extent = whole.extent(axis) / 2;
  return {slice(whole, axis, activatesFirst ? 0 : extent, extent),
          slice(whole, axis, activatesFirst ? extent : 0, extent)};
}

OperandPair loadHalves(Graph& g, Input whole, int axis, bool activatesFirst) {
  const auto [activated, linear] = halvesOf(g.load(whole), axis, activatesFirst);
  return {wide(activated), wide(linear)};
}

void storeHalves(Graph& g, OperandPair values, Input model, int axis, bool activatesFirst, Output out) {
  require::sameShape(out, model);
  const auto [activated, linear] = halvesOf(g.target(out), axis, activatesFirst);
  g.store(values.a, activated);
  g.store(values.b, linear);
}

}  // namespace

extern constexpr Rules aclnnGluRules = kGlu;
void aclnnGlu(Graph& g, Input self, int64_t dim, Output out) {
  const auto [gate, linear] = loadHalves(g, self, halvedAxis(self, dim, out), false);
  g.store(sigmoid(gate) * linear, out);
}

extern constexpr Rules aclnnGluBackwardRules = kGlu;
void aclnnGluBackward(Graph& g, Input gradOut, Input self, int64_t dim, Output out) {
  const int axis = halvedAxis(self, dim, gradOut);
  const auto [gate, linear] = loadHalves(g, self, axis, false);
  // Each half has a sigmoid of its own, which costs less than storing it.
  const Value grad = g.loadWide(gradOut), share = sigmoid(gate);
  storeHalves(g, {grad * share * linear * (1 - share), grad * sigmoid(gate)}, self, axis, false, out);
}

extern constexpr Rules aclnnSwiGluRules{kFunction, {rule::like(kSwiGlu), rule::notEmpty("x").on(k910B)}};
void aclnnSwiGlu(Graph& g, Input x, int64_t dim, Output out) {
  const auto [gate, linear] = loadHalves(g, x, halvedAxis(x, dim, out), true);
  g.store(silu(gate) * linear, out);
}

extern constexpr Rules aclnnSwiGluGradRules = kSwiGlu;
void aclnnSwiGluGrad(Graph& g, Input yGrad, Input x, int64_t dim, Output out) {
  const int axis = halvedAxis(x, dim, yGrad);
  const auto [gate, linear] = loadHalves(g, x, axis, true);
  const Value grad = g.loadWide(yGrad);
  storeHalves(g, {grad * linear * siluSlope(gate), grad * silu(gate)}, x, axis, true, out);
}

extern constexpr Rules aclnnGeGluV3Rules = kGeGlu;
void aclnnGeGluV3(Graph& g, Input self, int64_t dim, int64_t approximate, bool activateLeft, Output out,
                  Output outGelu) {
  const int axis = halvedAxis(self, dim, out);
  require::sameShape(outGelu, out);
  const auto [gate, linear] = loadHalves(g, self, axis, activateLeft);
  const Value activated = geluIn(geluFormOf(approximate), gate);
  g.store(activated * linear, out);
  g.store(activated, outGelu);
}

extern constexpr Rules aclnnGeGluRules = kGeGlu;
void aclnnGeGlu(Graph& g, Input self, int64_t dim, int64_t approximate, Output out, Output outGelu) {
  aclnnGeGluV3(g, self, dim, approximate, false, out, outGelu);
}

extern constexpr Rules aclnnGeGluV3BackwardRules = kGeGlu;
void aclnnGeGluV3Backward(Graph& g, Input gradOutput, Input self, Input gelu, int64_t dim, int64_t approximate,
                          bool activateLeft, Output gradInput) {
  const int axis = halvedAxis(self, dim, gradOutput);
  require::sameShape(gelu, gradOutput);
  const auto [gate, linear] = loadHalves(g, self, axis, activateLeft);
  const Value grad = g.loadWide(gradOutput);
  const Value ofGate = grad * linear * geluSlope(gate, geluFormOf(approximate));
  storeHalves(g, {ofGate, grad * g.loadWide(gelu)}, self, axis, activateLeft, gradInput);
}

extern constexpr Rules aclnnGeGluBackwardRules = kGeGlu;
void aclnnGeGluBackward(Graph& g, Input gradOutput, Input self, Input gelu, int64_t dim, int64_t approximate,
                        Output gradInput) {
  aclnnGeGluV3Backward(g, gradOutput, self, gelu, dim, approximate, false, gradInput);
}

extern constexpr Rules aclnnGeluMulRules{
    kFunction,
    {rule::dtypes("input", kActivated), rule::like(kAlikeWithAnAxis), kGeluFormWords,
     rule::ranks("input", 2, kMaxRank).on(kChips), rule::extent("input", -1, 0, 1024).on(kChips)}};
void aclnnGeluMul(Graph& g, Input input, OptionalText approximateOptional, Output out) {
  const auto [gate, linear] = loadHalves(g, input, halvedAxis(input, -1, out), true);
  constexpr int64_t kMostRowsOnChips = 200000;
  if (g.chip() != Chip::kAny && input.count() > kMostRowsOnChips * input.shape()[input.rank() - 1]) {
    refuse("input has shape {}, but must have at most {} rows", input.shape(), kMostRowsOnChips);
  }
  g.store(geluIn(geluFormOf(approximateOptional), gate) * linear, out);
}

}  // namespace foothill::ops
