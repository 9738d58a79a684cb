#include "ops/common/indexing.h"

#include "base/error.h"

namespace foothill::ops {

Dims extentsOf(Input operand) {
  static constexpr int64_t kOne = 1;
  operand.checkRank();
  return operand.rank() == 0 ? Dims(&kOne, 1) : operand.shape();
}

Rearranged cropped(Input operand, Dims extents) {
  // Where the rank changes every extent is 1, and any strides will do.
  return {operand, extents, operand.rank() == extents.size() ? operand.strides() : extents};
}

Rearranged spread(Input index, Dims extents, int firstAxis) {
  Shape strides;
  for (int axis = 0; axis < extents.size(); ++axis) {
    const int own = axis - firstAxis;
    strides.push(own >= 0 && own < index.rank() ? index.strides()[own] : 0);
  }
  return {index, extents, strides};
}

void copyThrough(Graph& g, Input self, Output out) {
  self.checkRank();
  out.checkRank();
  const bool inPlace = self.slot() == out.slot();
  if (inPlace || self.empty()) return;
  self.checkAddressable();
  g.store(g.strided(self), cropped(out, self.shape()));
}

void scatterElements(Graph& g, Input self, int axis, Input index, Value updates, FoothillReduce reduce,
                     NegativeIndices wrap, Output out) {
  const Value target = g.contiguous(withAnAxis(self));
  g.store(scatter(target, axis, g.strided(index), updates, reduce, wrap), cropped(out, extentsOf(self)));
}

void require::equalRank(Input operand, Input model) {
  if (operand.rank() != model.rank()) {
    refuse("{} has rank {}, but must have that of {}, {}", operand.name(), operand.rank(), model.name(), model.rank());
  }
}

void require::sameRank(Input operand, Input model) {
  const int wanted = extentsOf(model).size();
  if (extentsOf(operand).size() != wanted) equalRank(operand, model);
}

void require::isList(Input index) {
  if (index.rank() > 1) refuse("{} has rank {}, but must have rank 0 or 1", index.name(), index.rank());
}

void require::sameExtent(Input operand, Input model, int axis) {
  if (extentsOf(operand)[axis] != extentsOf(model)[axis]) {
    refuse("{} has shape {}, but on axis {} must be as long as {}, of shape {}", operand.name(), operand.shape(), axis,
           model.name(), model.shape());
  }
}

void require::fitsWithin(Input operand, Input bound, int exempt) {
  const Dims extents = extentsOf(operand);
  const Dims limits = extentsOf(bound);
  for (int axis = 0; axis < extents.size(); ++axis) {
    if (axis != exempt && extents[axis] > limits[axis]) {
      refuse("{} has shape {}, but on axis {} must be no longer than {}, of shape {}", operand.name(), operand.shape(),
             axis, bound.name(), bound.shape());
    }
  }
}

}  // namespace foothill::ops
