#include "ops/common/indexing.h"

#include "base/error.h"

namespace foothill::ops {

void copyThrough(Graph& g, Input self, Output out) {
  self.checkRank();
  out.checkRank();
  const bool inPlace = self.slot() == out.slot();
  if (inPlace || self.empty()) return;
  g.store(elementsOf(g, self), reshape(elementsTarget(g, out), self.shape()));
}

void scatterElements(Graph& g, Input self, int axis, Value index, Value updates, FoothillReduce reduce,
                     NegativeIndices wrap, Output out) {
  const Value x = atLeastRank1(g.load(self));
  g.store(scatter(x, axis, index, updates, reduce, wrap), reshape(g.target(out), x.shape()));
}

void require::equalRank(Input operand, Input model) {
  if (operand.rank() != model.rank()) {
    refuse("{} has rank {}, but must have that of {}, {}", operand.name(), operand.rank(), model.name(), model.rank());
  }
}

void require::sameRank(Input operand, Input model) {
  model.checkRank();
  operand.checkRank();
  if (std::max(operand.rank(), model.rank()) > 1) equalRank(operand, model);
}

void require::sameExtent(Input operand, Input model, int axis) {
  if (atLeastRank1(operand.shape())[axis] != atLeastRank1(model.shape())[axis]) {
    refuse("{} has shape {}, but on axis {} must be as long as {}, of shape {}", operand.name(), operand.shape(), axis,
           model.name(), model.shape());
  }
}

void require::fitsWithin(Input operand, Input bound, int exempt) {
  const Dims extents = atLeastRank1(operand.shape());
  const Dims limits = atLeastRank1(bound.shape());
  for (int axis = 0; axis < extents.size(); ++axis) {
    if (axis != exempt && extents[axis] > limits[axis]) {
      refuse("{} has shape {}, but on axis {} must be no longer than {}, of shape {}", operand.name(), operand.shape(),
             axis, bound.name(), bound.shape());
    }
  }
}

}  // namespace foothill::ops
