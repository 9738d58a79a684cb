#include "ops/common/require.h"

#include <algorithm>

#include "ops/common/formats.h"

namespace foothill::ops::require {
namespace {

template <class A, class B>
DType requireCommon(DType common, const A& a, const B& b) {
  if (common == DType::kUndefined) {
    refuse("{} has dtype {} and {} has dtype {}, but they must promote to a common dtype", a.name(), a.dtype(),
           b.name(), b.dtype());
  }
  return common;
}

}  // namespace

void refuseDType(const char* name, DType dtype, DTypeSet allowed) {
  refuse("{} has dtype {}, but must be one of {}", name, dtype, allowed);
}

void sameDType(Input operand, Input model) {
  if (operand.dtype() != model.dtype()) {
    refuse("{} has dtype {}, but must have that of {}, {}", operand.name(), operand.dtype(), model.name(),
           model.dtype());
  }
}

DType promotable(Input a, Input b) { return requireCommon(promote(a.dtype(), b.dtype()), a, b); }

DType promotable(Input a, Input b, Input c) { return requireCommon(promote(a.dtype(), promotable(b, c)), a, b); }

DType promotable(Input tensor, ScalarInput scalar) {
  return requireCommon(promoteWithScalar(tensor.dtype(), scalar.dtype()), tensor, scalar);
}

void promotableAsTensors(Input tensor, ScalarInput scalar) {
  requireCommon(promote(tensor.dtype(), scalar.dtype()), tensor, scalar);
}

void castable(DType result, Output out) {
  if (!canCast(result, out.dtype())) {
    refuse("{} has dtype {}, but the result is {} and cannot be cast to it", out.name(), out.dtype(), result);
  }
}

void plainFormat(Input operand) {
  const int32_t label = operand.view().format;
  if (isPrivateFormat(label)) {
    refuse("{} has the private format {}, but must have a plain one such as ND", operand.name(), label);
  }
}

void sameShape(Input operand, Input model) {
  model.checkRank();
  operand.checkRank();
  if (operand.shape() != model.shape()) {
    refuse("{} has shape {}, but must have that of {}, {}", operand.name(), operand.shape(), model.name(),
           model.shape());
  }
}

void broadcastsTo(Output out, std::initializer_list<const Operand*> inputs) {
  for (const Operand* input : inputs) input->checkRank();
  out.checkRank();
  if (std::all_of(inputs.begin(), inputs.end(), [&](const Operand* input) { return input->shape() == out.shape(); }))
    return;
  Shape wanted((*inputs.begin())->shape());
  for (const Operand* input : inputs) {
    if (!broadcastInto(wanted, input->shape())) {
      refuse("{} has shape {}, which does not broadcast with {}", input->name(), input->shape(), Dims(wanted));
    }
  }
  if (out.shape() != wanted) {
    refuse("{} has shape {}, but the inputs broadcast to {}", out.name(), out.shape(), Dims(wanted));
  }
}

void broadcastable(Input operand, Dims shape) {
  operand.checkRank();
  if (!foothill::broadcastsTo(operand.shape(), shape)) {
    refuse("{} has shape {}, but must broadcast to {}", operand.name(), operand.shape(), shape);
  }
}

void shapeIs(Input operand, Dims shape) {
  operand.checkRank();
  if (operand.shape() != shape)
    refuse("{} has shape {}, but must have shape {}", operand.name(), operand.shape(), shape);
}

void rankIn(Input operand, int least, int most) {
  if (operand.rank() >= least && operand.rank() <= most) return;
  refuse("{} has rank {}, but must have rank {}{}", operand.name(), operand.rank(), least,
         least == most ? "" : format(" to {}", most));
}

void notEmpty(Input operand) {
  if (operand.empty()) refuse("{} has shape {}, but must not be empty", operand.name(), operand.shape());
}

void oneElement(Input operand) {
  operand.checkRank();
  if (operand.count() != 1) refuse("{} has shape {}, but must have one element", operand.name(), operand.shape());
}

int axisOf(Input operand, const char* name, int64_t dim) {
  operand.checkRank();
  const int rank = std::max(operand.rank(), 1);
  if (dim < -rank || dim >= rank) {
    refuse("{} is {}, but must be from {} to {}, since {} has rank {}", name, dim, -rank, rank - 1, operand.name(),
           operand.rank());
  }
  return fromEnd(static_cast<int>(dim), rank);
}

Axes axesOf(Input operand, IntArray dims) {
  operand.checkRank();
  Axes axes;
  for (const int64_t dim : dims) {
    const int axis = axisOf(operand, dims.name(), dim);
    if (axes.contains(axis)) refuse("{} names axis {} twice, but may name it only once", dims.name(), axis);
    axes = axes | Axes::only(axis);
  }
  return {Axes::all(operand.rank()).bits & (dims.empty() ? ~0U : axes.bits)};
}

void within(const char* name, int64_t value, int64_t least, int64_t most) {
  if (value >= least && value <= most) return;
  refuse("{} is {}, but must be {}", name, value,
         most == INT64_MAX ? format("at least {}", least) : format("from {} to {}", least, most));
}

}  // namespace foothill::ops::require
