#include "ops/loss/reduction.h"

#include "math/axis.h"

namespace foothill::ops {

LossReduction lossReduction(int64_t reduction, LossReduction last) {
  require::within("reduction", reduction, 0, static_cast<int64_t>(last));
  return static_cast<LossReduction>(reduction);
}

Value totalOf(Value x) { return x.rank() == 0 ? x : reshape(sum(x, Axes::all(x.rank())), {}); }

void requireOneElement(Input operand) {
  if (operand.count() != 1) refuse("{} has shape {}, but must have one element", operand.name(), operand.shape());
}

Value loadNumber(Graph& g, Input operand) {
  requireOneElement(operand);
  return reshape(g.loadWide(operand), {});
}

void storeLoss(Value losses, LossReduction reduction, const Term& divisor, Output out) {
  Graph& g = *losses.graph;
  if (reduction == LossReduction::kNone && losses.count() != 1) {
    require::shapeIs(out, losses.shape());
    return g.store(losses, out);
  }
  requireOneElement(out);
  const bool divides = reduction == LossReduction::kMean || reduction == LossReduction::kBatchMean;
  g.store(divides ? totalOf(losses) / divisor : totalOf(losses), out);
}

}  // namespace foothill::ops
