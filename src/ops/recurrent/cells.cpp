#include "math/axis.h"
#include "math/recurrence.h"
#include "ops/common/elements.h"
#include "ops/common/optional_outputs.h"
#include "ops/recurrent/rules.h"

namespace foothill::ops {
namespace {

constexpr Rules kCellRules{
    kAccumulated, {rule::dtypes("cx", kCellDTypes), rule::sameDType("cx @inputs @outputs"), rule::rank("cx", 2)}};

Shape gatesShapeFor(Input cx) { return Shape{cx.shape()[0], extentProduct(cx.name(), 4, cx.shape()[1])}; }

}  // namespace

extern constexpr Rules aclnnThnnFusedLstmCellRules = kCellRules;
void aclnnThnnFusedLstmCell(Graph& g, Input inputGates, Input hiddenGates, Input cx, OptionalInput inputBias,
                            OptionalInput hiddenBias, Output hyOut, Output cyOut, Output storageOut) {
  const Shape shape = gatesShapeFor(cx);
  for (Input gates : {inputGates, hiddenGates, storageOut}) require::shapeIs(gates, shape);
  for (Output state : {hyOut, cyOut}) require::sameShape(state, cx);
  Value sums = g.loadWide(inputGates) + g.loadWide(hiddenGates);
  for (OptionalInput bias : {inputBias, hiddenBias}) {
    if (!bias) continue;
    require::shapeIs(bias, Shape{shape[1]});
    sums = sums + g.loadWide(bias);
  }
  const CellResults results = lstmCell(sums, g.loadWide(cx));
  g.store(results.h, hyOut);
  g.store(results.c, cyOut);
  g.store(concat(results.gates, 1), storageOut);
}

extern constexpr Rules aclnnThnnFusedLstmCellBackwardRules = kCellRules;
void aclnnThnnFusedLstmCellBackward(Graph& g, OptionalInput gradHy, OptionalInput gradC, Input cx, Input cy,
                                    Input storage, bool hasBias, Output gradGatesOut, Output gradCxOut,
                                    OptionalOutput gradBiasOut) {
  const Shape shape = gatesShapeFor(cx);
  for (Input gates : {storage, gradGatesOut}) require::shapeIs(gates, shape);
  require::sameShape(gradCxOut, cx);
  const Operand gradBias = outputIf(hasBias, gradBiasOut);
  if (gradBias) require::shapeIs(gradBias, Shape{shape[1]});
  const auto state = [&](OptionalInput given) {
    if (!given) return full(g, cx.shape(), 0, DType::kF32);
    require::sameShape(given, cx);
    return g.loadWide(given);
  };
  CellResults results{.tanhOfC = tanh(state(cy))};
  for (int gate = 0; gate < 4; ++gate) results.gates[gate] = partOf(g.loadWide(storage), gate, 4);
  const CellGradients grads = lstmCellGradients(results, state(cx), state(gradHy), state(gradC));
  g.store(grads.sums, gradGatesOut);
  g.store(grads.c, gradCxOut);
  g.store(flatten(sum(grads.sums, 0)), gradBias);
}

}  // namespace foothill::ops
