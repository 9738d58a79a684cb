#include "ops/common/reduction.h"

namespace foothill::ops {

void Reduction::requireTerms() const {
  if (termCount(self_.shape(), axes()) == 0) {
    refuse("{} has shape {}, but an axis that is reduced must not be empty", self_.name(), self_.shape());
  }
}

void Reduction::store(Value value, Output out) const {
  const Shape shape = reduced(self_.shape(), axes(), keepDim_);
  if (shape.size() > 0 || out.shape() != Shape{1}) require::shapeIs(out, shape);
  value.graph->store(reshape(value, out.shape()), out);
}

}  // namespace foothill::ops
