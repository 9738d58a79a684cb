#include "ops/norm/normalisation.h"

namespace foothill::ops {
namespace {

constexpr Rule kGammaHasAnAxis = rule::ranks("gamma", 1, kMaxRank);
constexpr Rules kLayerNorm{kAccumulated, {kAllFloating, rule::sameDType("input out")}};

// Refuses a shape that is not that of the input's last axes.
int trailingAxisCount(Input input, const char* name, Dims shape) {
  const int first = input.rank() - shape.size();
  if (shape.size() == 0 || first < 0 || input.shape().part(first, input.rank()) != shape) {
    refuse("{} gives the shape {}, but must give that of the last axes of {}, {}", name, shape, input.name(),
           input.shape());
  }
  return shape.size();
}

// Leading axes of extent 1 mean nothing, so a gamma of [1, n] spans the last axis alone.
int rmsAxisCount(Input x, Input gamma) {
  Dims shape = gamma.shape();
  while (shape.size() > 1 && shape[0] == 1) shape = shape.part(1, shape.size());
  return trailingAxisCount(x, gamma.name(), shape);
}

void storeRmsNorm(Graph& g, Value x, int axisCount, Input gamma, double epsilon, Output yOut, OptionalOutput rstdOut) {
  const Normalised result = rmsNorm(x, axisCount, g.load(gamma), epsilon);
  g.store(result.values, yOut);
  // An empty rstdOut is how a caller that only infers declines it.
  if (rstdOut && !rstdOut.empty()) storeShaped(result.reciprocalDeviation, rstdOut);
}

Value loadFactors(Graph& g, OptionalInput factors, Dims shape) {
  if (!factors) return {};
  require::shapeIs(factors, shape);
  return g.load(factors);
}

// The axes of a gradient's input that were normalised, and the others.
struct SplitAxes {
  SplitAxes(Input input, int axisCount)
      : outer(Axes::all(input.rank() - axisCount)),
        inner(Axes::all(input.rank()) - outer),
        statistics(reduced(input.shape(), inner, true)),
        factors(reduced(input.shape(), outer, true)) {}

  Axes outer;
  Axes inner;
  Shape statistics;
  Shape factors;
};

}  // namespace

extern constexpr Rules aclnnRmsNormRules{kAccumulated, {kAllFloating, rule::sameDType("x yOut"), kGammaHasAnAxis}};
void aclnnRmsNorm(Graph& g, Input x, Input gamma, double epsilon, Output yOut, Output rstdOut) {
  requireShapeKept(x, yOut);
  const int axisCount = rmsAxisCount(x, gamma);
  storeRmsNorm(g, g.load(x), axisCount, gamma, epsilon, yOut, rstdOut);
}

extern constexpr Rules aclnnAddRmsNormRules{kAccumulated,
                                            {kAllFloating, rule::sameDType("x1 x2 yOut xOut"), kGammaHasAnAxis}};
void aclnnAddRmsNorm(Graph& g, Input x1, Input x2, Input gamma, double epsilon, Output yOut, OptionalOutput rstdOut,
                     OptionalOutput xOut) {
  for (const Operand* each : {&x2, &yOut, &xOut}) requireShapeKept(x1, *each);
  const int axisCount = rmsAxisCount(x1, gamma);
  const Value x = g.load(x1) + g.load(x2);
  g.store(x, xOut);
  storeRmsNorm(g, x, axisCount, gamma, epsilon, yOut, rstdOut);
}

extern constexpr Rules aclnnRmsNormGradRules{kAccumulated,
                                             {kAllFloating, rule::sameDType("x dy dxOut"), kGammaHasAnAxis}};
void aclnnRmsNormGrad(Graph& g, Input dy, Input x, Input rstd, Input gamma, Output dxOut, Output dgammaOut) {
  for (const Operand* each : {&dy, &dxOut}) requireShapeKept(x, *each);
  const SplitAxes axes(x, rmsAxisCount(x, gamma));
  const Value grad = g.loadWide(dy);
  const Value scale = loadShaped(g, rstd, axes.statistics, grad.dtype());
  const Value unit = g.loadWide(x) * scale;
  const Value weight = loadShaped(g, gamma, axes.factors, grad.dtype());
  storeShaped(sum(grad * unit, axes.outer), dgammaOut);
  g.store(normalisationGradient(grad * weight, unit, scale, axes.inner, false), dxOut);
}

extern constexpr Rules aclnnLayerNormRules = kLayerNorm;
void aclnnLayerNorm(Graph& g, Input input, IntArray normalizedShape, OptionalInput weightOptional,
                    OptionalInput biasOptional, double eps, Output out, OptionalOutput meanOutOptional,
                    OptionalOutput rstdOutOptional) {
  requireShapeKept(input, out);
  const Dims shape = normalizedShape.dims();
  const int axisCount = trailingAxisCount(input, normalizedShape.name(), shape);
  const Normalised result = layerNorm(g.load(input), axisCount, loadFactors(g, weightOptional, shape),
                                      loadFactors(g, biasOptional, shape), eps);
  g.store(result.values, out);
  storeShaped(result.mean, meanOutOptional);
  storeShaped(result.reciprocalDeviation, rstdOutOptional);
}

extern constexpr Rules aclnnFastLayerNormRules = kLayerNorm;
void aclnnFastLayerNorm(Graph& g, Input input, IntArray normalizedShape, OptionalInput weightOptional,
                        OptionalInput biasOptional, double eps, Output out, OptionalOutput meanOutOptional,
                        OptionalOutput rstdOutOptional) {
  aclnnLayerNorm(g, input, normalizedShape, weightOptional, biasOptional, eps, out, meanOutOptional, rstdOutOptional);
}

extern constexpr Rules aclnnLayerNormWithImplModeRules{kAccumulated,
                                                       {rule::like(kLayerNorm), rule::range("implMode", 0, 2)}};
void aclnnLayerNormWithImplMode(Graph& g, Input input, IntArray normalizedShape, OptionalInput weightOptional,
                                OptionalInput biasOptional, double eps, Output out, OptionalOutput meanOutOptional,
                                OptionalOutput rstdOutOptional, int32_t /*implMode*/) {
  aclnnLayerNorm(g, input, normalizedShape, weightOptional, biasOptional, eps, out, meanOutOptional, rstdOutOptional);
}

extern constexpr Rules aclnnLayerNormBackwardRules{kAccumulated, {kAllFloating, rule::sameDType("input gradInputOut")}};
void aclnnLayerNormBackward(Graph& g, Input gradOut, Input input, IntArray normalizedShape, Input mean, Input rstd,
                            OptionalInput weightOptional, OptionalInput biasOptional, BoolArray outputMask,
                            OptionalOutput gradInputOut, OptionalOutput gradWeightOut, OptionalOutput gradBiasOut) {
  const auto [ofInput, ofWeight, ofBias] = outputsIf(outputMask, gradInputOut, gradWeightOut, gradBiasOut);
  requireShapeKept(input, ofInput);
  require::sameShape(gradOut, input);
  const SplitAxes axes(input, trailingAxisCount(input, normalizedShape.name(), normalizedShape.dims()));
  if (biasOptional) require::shapeIs(biasOptional, normalizedShape.dims());
  const DType dtype = widened(input.dtype());
  const Value grad = g.load(gradOut, dtype);
  const Value scale = loadShaped(g, rstd, axes.statistics, dtype);
  const Value unit = (g.loadWide(input) - loadShaped(g, mean, axes.statistics, dtype)) * scale;
  const Value weight = loadShaped(g, weightOptional, axes.factors, dtype);
  storeShaped(sum(grad * unit, axes.outer), ofWeight);
  storeShaped(sum(grad, axes.outer), ofBias);
  g.store(normalisationGradient(affine(grad, weight, {}), unit, scale, axes.inner, true), ofInput);
}

}  // namespace foothill::ops
