// vLLM-Ascend's RMS normalisation of a sum, which may have a bias.
#include "ops/norm/lines.h"

namespace foothill::ops {

extern const Rules aclnnAddRmsNormRules;

extern constexpr Rules aclnnAddRmsNormBiasRules{
    kAccumulated, {rule::like(aclnnAddRmsNormRules), rule::sameDType("x1 beta").on(kChips)}};
void aclnnAddRmsNormBias(Graph& g, Input x1, Input x2, Input gamma, OptionalInput beta, double epsilon, Output yOut,
                         Output rstdOut, Output xOut) {
  for (const Operand* each : {&x2, &yOut, &xOut}) requireShapeKept(x1, *each);
  const Value x = g.load(x1) + g.load(x2);
  g.store(x, xOut);
  const Normalised result = rmsNorm(beta ? wide(x) : x, rmsAxisCount(x1, gamma), g.load(gamma), epsilon);
  Value y = result.values;
  if (beta) y = reshape(y + cast(loadFactors(g, beta, gamma.shape()), y.dtype()), x.shape());
  g.store(y, yOut);
  if (!rstdOut.empty()) storeShaped(result.reciprocalDeviation, rstdOut);
}

}  // namespace foothill::ops
