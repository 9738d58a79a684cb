#include "ops/indexing.h"

#include "base/error.h"

namespace foothill::ops {

Dims extentsOf(Input operand) {
  static constexpr int64_t kOne = 1;
  operand.checkRank();
  return operand.rank() == 0 ? Dims(&kOne, 1) : operand.shape();
}

int axisOf(Input operand, const char* name, int64_t dim) {
  const int rank = extentsOf(operand).size();
  if (dim < -rank || dim >= rank) {
    refuse("{} is {}, but must be from {} to {}, since {} has rank {}", name, dim, -rank, rank - 1, operand.name(),
           operand.rank());
  }
  return static_cast<int>(dim < 0 ? dim + rank : dim);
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
  g.viewCopy(g.strided(self), cropped(out, self.shape()));
}

void scatterElements(Graph& g, Input self, int axis, Input index, Value updates, FoothillReduce reduce, int64_t wrap,
                     Output out) {
  const Dims extents = extentsOf(self);
  const Value target = g.contiguous(withAnAxis(self));
  const Value result = g.node(FOOTHILL_OP_SCATTER_ELEMENTS, {target, g.strided(index), updates}, self.dtype(), extents,
                              {axis, reduce, wrap});
  g.viewCopy(result, cropped(out, extents));
}

void check::equalRank(Input operand, Input model) {
  if (operand.rank() != model.rank()) {
    refuse("{} has rank {}, but must have that of {}, {}", operand.name(), operand.rank(), model.name(), model.rank());
  }
}

void check::sameRank(Input operand, Input model) {
  const int wanted = extentsOf(model).size();
  if (extentsOf(operand).size() != wanted) equalRank(operand, model);
}

void check::realUnlessComplex(ScalarInput scalar, Input tensor) {
  if (isComplex(scalar.dtype()) && !isComplex(tensor.dtype())) {
    refuse("{} has dtype {}, but must be real, since {} has dtype {}", scalar.name(), scalar.dtype(), tensor.name(),
           tensor.dtype());
  }
}

void check::isList(Input index) {
  if (index.rank() > 1) refuse("{} has rank {}, but must have rank 0 or 1", index.name(), index.rank());
}

void check::notEmpty(Input operand) {
  if (operand.empty()) refuse("{} has shape {}, but must not be empty", operand.name(), operand.shape());
}

void check::sameExtent(Input operand, Input model, int axis) {
  if (extentsOf(operand)[axis] != extentsOf(model)[axis]) {
    refuse("{} has shape {}, but on axis {} must be as long as {}, of shape {}", operand.name(), operand.shape(), axis,
           model.name(), model.shape());
  }
}

void check::fitsWithin(Input operand, Input bound, int exempt) {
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
