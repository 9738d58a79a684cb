#include "ir/views.h"

#include <algorithm>
#include <numeric>

#include "ir/overlap.h"

namespace foothill {
namespace {

bool isMadeBy(FoothillOp op, Value x) {
  const FoothillNode* producer = x.graph->producer(x);
  return producer != nullptr && producer->op == op;
}

Value firstInputOf(Value x) { return {x.graph, x.graph->producer(x)->inputs[0]}; }

}  // namespace

Placement::Placement(Value x, Dims shape) : base(x), whole_(x) {
  // A cast moves past the view, where it can fuse with its reader, unless the view would multiply its work.
  while (isMadeBy(FOOTHILL_OP_CAST, base) && elementCount(shape) <= x.count()) base = firstInputOf(base);
  if (isMadeBy(FOOTHILL_OP_CONTIGUOUS, base)) base = firstInputOf(base);
  if (isMadeBy(FOOTHILL_OP_VIEW, base)) {
    const int64_t* attributes = x.graph->producer(base)->attributes;
    offset = attributes[0];
    strides = Shape(Dims(attributes + 1, base.rank()));
    base = firstInputOf(base);
  } else {
    strides = Shape(stridesOf(base.data()));
  }
}

Value Placement::view(Dims shape) const { return rebuilt(whole_, shape); }

Value Placement::rebuilt(Value x, Dims shape) const {
  if (x.id != base.id && isMadeBy(FOOTHILL_OP_CAST, x)) return cast(rebuilt(firstInputOf(x), shape), x.dtype());
  const bool unchanged = offset == 0 && shape == base.shape() && stridesOf(base.data()) == strides;
  return unchanged ? base : x.graph->view(base, shape, strides, offset);
}

bool Placement::reshape(Dims from, Dims to) {
  Shape result(to);
  // The run of evenly spaced elements that the axes of `to` are being cut from, innermost first.
  int64_t left = 1;
  int64_t step = 0;
  int source = from.size();
  for (int axis = to.size() - 1; axis >= 0; --axis) {
    result[axis] = 0;
    if (to[axis] == 1 || isEmpty(to)) continue;
    while (left % to[axis] != 0) {
      if (from[--source] == 1) continue;
      if (left == 1) step = strides[source];
      if (strides[source] != step * left) return false;
      left *= from[source];
    }
    result[axis] = step;
    left /= to[axis];
    if (left > 1) step *= to[axis];
  }
  strides = result;
  return true;
}

void undoView(Value& value, Value& target) {
  Value viewed = value;
  while (isMadeBy(FOOTHILL_OP_CAST, viewed)) viewed = firstInputOf(viewed);
  if (!isMadeBy(FOOTHILL_OP_VIEW, viewed) || value.shape() != target.shape() || mayOverlapItself(target.data())) return;
  Placement source(value, value.shape());
  if (source.offset != 0 || source.base.count() != value.count()) return;

  // In the order of the source's memory.
  int order[kMaxRank];
  std::iota(order, order + kMaxRank, 0);
  const auto strideOf = [&](int axis) { return axis < value.rank() ? source.strides[axis] : INT64_MIN; };
  std::sort(order, order + kMaxRank, [&](int a, int b) { return strideOf(a) > strideOf(b); });
  Shape extents;
  Shape steps;
  Placement destination(target, target.shape());
  for (int position = 0; position < value.rank(); ++position) {
    extents.push(value.shape()[order[position]]);
    steps.push(source.strides[order[position]]);
    destination.strides[position] = stridesOf(target.data())[order[position]];
  }
  if (!isContiguous(extents, steps) || !destination.reshape(extents, source.base.shape())) return;
  source.strides = Shape(stridesOf(source.base.data()));
  value = source.view(source.base.shape());
  target = destination.view(source.base.shape());
}

}  // namespace foothill
