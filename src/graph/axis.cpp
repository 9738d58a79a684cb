#include "graph/axis.h"

#include "base/error.h"
#include "graph/layout.h"
#include "graph/pointwise.h"

namespace foothill {

Value reduce(FoothillReduction reduction, Value x, Axes axes) {
  axes.bits &= Axes::all(x.rank()).bits;
  const Shape shape = reduced(x.shape(), axes, true);
  if (x.shape() == shape) return x;
  if (x.count() == 0) {
    const bool ofOnes = reduction == FOOTHILL_REDUCTION_PRODUCT || reduction == FOOTHILL_REDUCTION_MIN;
    return full(*x.graph, shape, ofOnes ? 1 : 0, x.dtype());
  }
  return x.graph->node(FOOTHILL_OP_REDUCE, {x}, x.dtype(), shape, {reduction, axes.bits});
}

Value mean(Value x, Axes axes) {
  return sum(x, axes) / elementCount(reduced(x.shape(), Axes::all(x.rank()) - axes, false));
}

Ranked argReduce(FoothillReduction reduction, Value x, int axis) {
  axis = fromEnd(axis, x.rank());
  if (x.extent(axis) == 0) refuse("axis {} of the shape {} is empty, so it has no greatest or least", axis, x.shape());
  const Shape shape = reduced(x.shape(), Axes::only(axis), true);
  const Outputs both =
      x.graph->node(FOOTHILL_OP_ARG_REDUCE, {x}, {{x.dtype(), shape}, {DType::kI64, shape}}, {reduction, axis});
  return {both[0], both[1]};
}

Ranked sort(Value x, int axis, bool descending) {
  const Outputs both = x.graph->node(FOOTHILL_OP_SORT, {x}, {{x.dtype(), x.shape()}, {DType::kI64, x.shape()}},
                                     {fromEnd(axis, x.rank()), descending ? 1 : 0});
  return {both[0], both[1]};
}

Value scan(FoothillReduction reduction, Value x, int axis) {
  return x.graph->node(FOOTHILL_OP_SCAN, {x}, x.dtype(), x.shape(), {reduction, fromEnd(axis, x.rank())});
}

Compacted compact(Value mask) {
  const Value flat = flatten(mask);
  const Outputs both = mask.graph->node(FOOTHILL_OP_COMPACT, {flat}, {{DType::kI64, flat.shape()}, {DType::kI64, {}}});
  return {both[0], both[1]};
}

}  // namespace foothill
