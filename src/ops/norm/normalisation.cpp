#include "ops/norm/normalisation.h"

namespace foothill::ops {

void requireElementsFor(Input operand, Dims shape) {
  operand.checkRank();
  if (operand.count() != elementCount(shape)) {
    refuse("{} has shape {}, but must have as many elements as {}", operand.name(), operand.shape(), shape);
  }
}

Value loadShaped(Graph& g, OptionalInput input, Dims shape, DType dtype) {
  if (!input) return {};
  requireElementsFor(input, shape);
  return cast(reshape(g.load(input), shape), dtype);
}

void storeShaped(Value value, OptionalOutput out) {
  if (!out) return;
  requireElementsFor(out, value.shape());
  value.graph->store(reshape(value, out.shape()), out);
}

void requireShapeKept(Input input, OptionalOutput out) {
  input.checkRank();
  if (out) require::sameShape(out, input);
}

}  // namespace foothill::ops
