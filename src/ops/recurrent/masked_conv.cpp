#include "math/axis.h"
#include "ops/recurrent/rules.h"

namespace foothill::ops {
namespace {

// [S, B, H], with zeros where the mask is false.
Value withMask(Value x, OptionalInput mask) {
  if (!mask) return x;
  require::shapeIs(mask, Shape{x.extent(1), x.extent(0)});
  return where(unsqueeze(transpose(x.graph->load(mask)), 2), x, 0);
}

// The sum of taps[k] * padded[s + k], for the `count` places s that have all their terms.
Value slidingSum(Value padded, Value taps, int64_t count) {
  Value total;
  for (int64_t k = 0; k < taps.extent(0); ++k) {
    const Value term = wide(slice(padded, 0, k, count)) * pick(taps, 0, k);
    total = total ? total + term : term;
  }
  return total;
}

Value causalTaps(Graph& g, Input weight, Input input) {
  require::shapeIs(weight, Shape{weight.shape()[0], input.shape()[2]});
  return g.loadWide(weight);
}

}  // namespace

extern constexpr Rules aclnnMaskedCausalConv1dRules{
    kAccumulated,
    {rule::like(kCausalWeightRules), rule::sameDType("weight input @outputs"),
     rule::dtypes("mask", DTypeSet{DType::kBool}), rule::rank("input", 3)},
    k910B};
void aclnnMaskedCausalConv1d(Graph& g, Input input, Input weight, OptionalInput mask, Output out) {
  require::sameShape(out, input);
  const Value taps = causalTaps(g, weight, input), padded = padAlong(g.load(input), 0, taps.extent(0) - 1, 0);
  g.store(withMask(slidingSum(padded, taps, input.shape()[0]), mask), out);
}

extern constexpr Rules aclnnMaskedCausalConv1dBackwardRules{
    kAccumulated, {rule::like(aclnnMaskedCausalConv1dRules), rule::sameDType("weight gradOutput")}, k910B};
void aclnnMaskedCausalConv1dBackward(Graph& g, Input gradOutput, Input input, Input weight, OptionalInput mask,
                                     Output gradInput, Output gradWeight) {
  require::sameShape(gradOutput, input);
  require::sameShape(gradInput, input);
  require::sameShape(gradWeight, weight);
  const Value taps = causalTaps(g, weight, input), grad = withMask(g.loadWide(gradOutput), mask);
  const int64_t history = taps.extent(0) - 1, count = grad.extent(0);
  g.store(slidingSum(padAlong(grad, 0, 0, history), flip(taps, 0), count), gradInput);
  const Value padded = padAlong(g.load(input), 0, history, 0);
  for (int64_t k = 0; k <= history; ++k) {
    g.store(flatten(sum(grad * wide(slice(padded, 0, k, count)), Axes::range(0, 2))), pick(g.target(gradWeight), 0, k));
  }
}

}  // namespace foothill::ops
