#include "ops/norm/normalisation.h"

namespace foothill::ops {

void requireFloatsFor(Input operand, Dims shape) {
  require::dtypeIn(kFloats, operand);
  operand.checkRank();
  if (operand.count() != elementCount(shape)) {
    refuse("{} has shape {}, but must have as many elements as {}", operand.name(), operand.shape(), shape);
  }
}

Value loadShaped(Graph& g, OptionalInput input, Dims shape, DType dtype) {
  if (!input) return {};
  requireFloatsFor(input, shape);
  return cast(reshape(g.load(input), shape), dtype);
}

void storeShaped(Value value, OptionalOutput out) {
  if (!out) return;
  requireFloatsFor(out, value.shape());
  value.graph->store(reshape(value, out.shape()), out);
}

void requireNormalisable(Graph& g, Input input, OptionalOutput out) {
  require::dtypeIn(kStatisticTypes[g.chip()], input);
  input.checkRank();
  if (!out) return;
  require::sameDType(out, input);
  require::sameShape(out, input);
}

Value normalisationGradient(Value grad, Value unit, Value scale, Axes axes, bool centred) {
  return ((centred ? grad - centreOf(grad, axes) : grad) - unit * mean(grad * unit, axes)) * scale;
}

}  // namespace foothill::ops
