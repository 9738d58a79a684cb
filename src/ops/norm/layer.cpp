#include "ops/common/codes.h"
#include "ops/norm/lines.h"

namespace foothill::ops {
namespace {

constexpr Rules kLayerNorm{kAccumulated, {kAllFloating, rule::sameDType("input out")}};
constexpr Rules kRmsNorm{kAccumulated, {kAllFloating, rule::sameDType("x yOut"), kGammaHasAnAxis}};
constexpr Rule kSingleRstd = rule::dtypes("rstdOut", {DType::kF32}).unlessEmpty();

void storeRmsNorm(Graph& g, Value x, int axisCount, Value weight, double epsilon, Output yOut, OptionalOutput rstdOut,
                  Value bias = {}) {
  const Normalised result = rmsNorm(x, axisCount, weight, epsilon, bias);
  g.store(result.values, yOut);
  // An empty rstdOut is how a caller that only infers declines it.
  if (rstdOut && !rstdOut.empty()) storeShaped(result.reciprocalDeviation, rstdOut);
}

}  // namespace

extern constexpr Rules aclnnRmsNormRules{kAccumulated, {rule::like(kRmsNorm), kSingleRstd.on(k910B)}};
void aclnnRmsNorm(Graph& g, Input x, Input gamma, double epsilon, Output yOut, Output rstdOut) {
  if (g.chip() == Chip::k910B) require::dtypeBeside(gamma, {x.dtype(), DType::kF32}, x);
  requireShapeKept(x, yOut);
  const int axisCount = rmsAxisCount(x, gamma);
  storeRmsNorm(g, g.load(x), axisCount, g.load(gamma), epsilon, yOut, rstdOut);
}

extern constexpr Rules aclnnAddRmsNormRules{
    kAccumulated,
    {kAllFloating, rule::sameDType("x1 x2 yOut xOut"), kGammaHasAnAxis, rule::sameDType("x1 gamma").on(kChips),
     kSingleRstd.on(kChips), rule::notEmpty("x1").on(k910B)}};
extern constexpr Rules aclnnAddRmsNormBiasRules{
    kAccumulated, {rule::like(aclnnAddRmsNormRules), rule::sameDType("x1 beta").on(kChips)}};
void aclnnAddRmsNormBias(Graph& g, Input x1, Input x2, Input gamma, OptionalInput beta, double epsilon, Output yOut,
                         OptionalOutput rstdOut, OptionalOutput xOut) {
  for (const Operand* each : {&x2, &yOut, &xOut}) requireShapeKept(x1, *each);
  const int axisCount = rmsAxisCount(x1, gamma);
  const Value x = g.load(x1) + g.load(x2);
  g.store(x, xOut);
  storeRmsNorm(g, x, axisCount, g.load(gamma), epsilon, yOut, rstdOut, loadFactors(g, beta, gamma.shape()));
}

void aclnnAddRmsNorm(Graph& g, Input x1, Input x2, Input gamma, double epsilon, Output yOut, OptionalOutput rstdOut,
                     OptionalOutput xOut) {
  aclnnAddRmsNormBias(g, x1, x2, gamma, {}, epsilon, yOut, rstdOut, xOut);
}

extern constexpr Rules aclnnInplaceAddRmsNormRules{kAccumulated,
                                                   {kAllFloating, rule::sameDType("x1Ref x2Ref"), kGammaHasAnAxis}};
void aclnnInplaceAddRmsNorm(Graph& g, Output x1Ref, Output x2Ref, Input gamma, double epsilon, OptionalOutput rstdOut) {
  aclnnAddRmsNorm(g, x1Ref, x2Ref, gamma, epsilon, x1Ref, rstdOut, x2Ref);
}

extern constexpr Rules aclnnGemmaRmsNormRules{kAccumulated,
                                              {rule::like(kRmsNorm), rule::sameDType("x gamma").on(k910B)}};
void aclnnGemmaRmsNorm(Graph& g, Input x, Input gamma, double epsilon, Output yOut, Output rstdOut) {
  requireShapeKept(x, yOut);
  const int axisCount = rmsAxisCount(x, gamma);
  storeRmsNorm(g, g.load(x), axisCount, g.loadWide(gamma) + 1, epsilon, yOut, rstdOut);
}

extern constexpr Rules aclnnRmsNormGradRules{kAccumulated,
                                             {kAllFloating, rule::sameDType("x dy dxOut"), kGammaHasAnAxis}};
void aclnnRmsNormGrad(Graph& g, Input dy, Input x, Input rstd, Input gamma, Output dxOut, Output dgammaOut) {
  for (const Operand* each : {&dy, &dxOut}) requireShapeKept(x, *each);
  g.store(lineGradient(dy, g.load(x), rmsAxisCount(x, gamma), {}, rstd, gamma, dgammaOut, {}), dxOut);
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
  const int axisCount = trailingAxisCount(input, normalizedShape.name(), normalizedShape.dims());
  if (biasOptional) require::shapeIs(biasOptional, normalizedShape.dims());
  g.store(lineGradient(gradOut, g.load(input), axisCount, mean, rstd, weightOptional, ofWeight, ofBias), ofInput);
}

}  // namespace foothill::ops
