#include "ops/loss/reduction.h"

#include "math/axis.h"

namespace foothill::ops {

Value totalOf(Value x) { return x.rank() == 0 ? x : reshape(sum(x, Axes::all(x.rank())), {}); }

Value loadNumber(Graph& g, Input operand) {
  require::oneElement(operand);
  return reshape(g.loadWide(operand), {});
}

void storeLoss(Value losses, LossReduction reduction, const Term& divisor, Output out) {
  Graph& g = *losses.graph;
  if (reduction == LossReduction::kNone && losses.count() != 1) {
    require::shapeIs(out, losses.shape());
    return g.store(losses, out);
  }
  require::oneElement(out);
  const bool divides = reduction == LossReduction::kMean || reduction == LossReduction::kBatchMean;
  g.store(divides ? totalOf(losses) / divisor : totalOf(losses), out);
}

}  // namespace foothill::ops
