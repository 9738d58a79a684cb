// Normalisations of a sum with a residual.
#include "ops/norm/lines.h"

namespace foothill::ops {
namespace {

constexpr Rules kOfResidual{kAccumulated, {rule::dtypes("@inputs @outputs", kSingleOrHalf), kGammaHasAnAxis}};

int gammaAxisCount(Input x, Input gamma) { return trailingAxisCount(x, gamma.name(), gamma.shape()); }

void storeLayerNormOf(Value x, int axisCount, Input gamma, Input beta, double epsilon, Output yOut, Output meanOut,
                      Output rstdOut) {
  Graph& g = *x.graph;
  const Normalised result = layerNorm(x, axisCount, g.load(gamma), loadFactors(g, beta, gamma.shape()), epsilon);
  g.store(result.values, yOut);
  storeShaped(result.mean, meanOut);
  storeShaped(result.reciprocalDeviation, rstdOut);
}

Value loadDeepSum(Graph& g, Input x, Input gx, double alpha) {
  require::sameShape(gx, x);
  return g.loadWide(x) * alpha + g.loadWide(gx);
}

}  // namespace

extern constexpr Rules aclnnAddRmsNormCastRules{
    kAccumulated,
    {rule::dtypes("x1 gamma", {.any = kSingleOrHalf, .chips = kHalves}), rule::sameDType("x1 x2 y2Out xOut"),
     rule::sameDType("x1 gamma").on(kChips), rule::dtypes("y1Out rstdOut", {DType::kF32}), kGammaHasAnAxis,
     rule::notEmpty("x1").on(k910B)}};
void aclnnAddRmsNormCast(Graph& g, Input x1, Input x2, Input gamma, double epsilon, Output y1Out, Output y2Out,
                         Output rstdOut, Output xOut) {
  for (const Operand* each : {&x2, &y1Out, &y2Out, &xOut}) requireShapeKept(x1, *each);
  const int axisCount = rmsAxisCount(x1, gamma);
  const Value x = g.load(x1) + g.load(x2);
  const Normalised result = rmsNorm(wide(x), axisCount, g.load(gamma), epsilon);
  g.store(x, xOut);
  g.store(result.values, y1Out);
  g.store(result.values, y2Out);
  storeShaped(result.reciprocalDeviation, rstdOut);
}

extern constexpr Rules aclnnAddLayerNormRules = kOfResidual;
void aclnnAddLayerNorm(Graph& g, Input x1, Input x2, Input gamma, Input beta, OptionalInput bias, double epsilon,
                       bool additionalOutput, Output yOut, Output meanOut, Output rstdOut, OptionalOutput xOut) {
  const Operand sumOut = outputIf(additionalOutput, xOut);
  for (const Operand* each : {&yOut, &sumOut}) requireShapeKept(x1, *each);
  const int axisCount = gammaAxisCount(x1, gamma);
  Value x = loadSum(g, x1, x2);
  if (bias) x = x + wide(loadFactors(g, bias, bias.shape() == x1.shape() ? x1.shape() : gamma.shape()));
  g.store(x, sumOut);
  storeLayerNormOf(x, axisCount, gamma, beta, epsilon, yOut, meanOut, rstdOut);
}

extern constexpr Rules aclnnAddLayerNormGradRules = kOfResidual;
void aclnnAddLayerNormGrad(Graph& g, Input dy, Input x1, Input x2, Input rstd, Input mean, Input gamma,
                           OptionalInput dsum, Output dxOut, Output dgammaOut, Output dbetaOut) {
  for (const Operand* each : {&dy, &dsum, &dxOut}) requireShapeKept(x1, *each);
  const int axisCount = gammaAxisCount(x1, gamma);
  require::sameShape(x2, x1);
  const Residual residual{g.load(x2), dsum ? g.load(dsum) : Value(), dxOut.dtype()};
  g.store(lineGradient(dy, g.load(x1), axisCount, mean, rstd, gamma, dgammaOut, dbetaOut, residual), dxOut);
}

extern constexpr Rules aclnnDeepNormRules{kAccumulated, {rule::like(kOfResidual), rule::sameDType("x gx yOut")}};
void aclnnDeepNorm(Graph& g, Input x, Input gx, Input beta, Input gamma, double alpha, double epsilon, Output meanOut,
                   Output rstdOut, Output yOut) {
  requireShapeKept(x, yOut);
  const int axisCount = gammaAxisCount(x, gamma);
  storeLayerNormOf(loadDeepSum(g, x, gx, alpha), axisCount, gamma, beta, epsilon, yOut, meanOut, rstdOut);
}

extern constexpr Rules aclnnDeepNormGradRules{kAccumulated,
                                              {rule::like(kOfResidual), rule::sameDType("x gx dy dxOut dgxOut")}};
void aclnnDeepNormGrad(Graph& g, Input dy, Input x, Input gx, Input gamma, Input mean, Input rstd, double alpha,
                       Output dxOut, Output dgxOut, Output dbetaOut, Output dgammaOut) {
  for (const Operand* each : {&dy, &dxOut, &dgxOut}) requireShapeKept(x, *each);
  const int axisCount = gammaAxisCount(x, gamma);
  const Value ofSum = lineGradient(dy, loadDeepSum(g, x, gx, alpha), axisCount, mean, rstd, gamma, dgammaOut, dbetaOut);
  g.store(ofSum * alpha, dxOut);
  g.store(ofSum, dgxOut);
}

}  // namespace foothill::ops
