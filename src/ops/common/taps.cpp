#include "ops/common/taps.h"

#include "math/axis.h"
#include "math/indexed.h"

namespace foothill::ops {
namespace {

// An index for x that has all the places along `axis`.
Value indexAlong(Value x, int axis, Value places) {
  return broadcastTo(withUnitAxes(flatten(places), x.rank() - 1 - axis),
                     spliced(x.shape(), axis, Shape{places.count()}));
}

// x has T and O at `axis`.
Value weighted(Value x, int axis, const Taps& taps) {
  if (!taps.weights) return x;
  const Value weights = withUnitAxes(taps.weights, x.rank() - 2 - axis);
  return taps.ragged ? where(notEqual(weights, 0), x * weights, 0) : x * weights;
}

}  // namespace

Value tapped(Value x, int axis, Value places) {
  return splitAxis(gather(x, axis, indexAlong(x, axis, places)), axis, places.shape());
}

Value summedAt(Value x, int axis, Value places, int64_t extent) {
  const Value updates = flatten(x, axis, axis + 1);
  const Value zeros = full(*x.graph, spliced(updates.shape(), axis, Shape{extent}), 0, x.dtype());
  return scatter(zeros, axis, indexAlong(updates, axis, places), updates, FOOTHILL_REDUCE_ADD);
}

Value applyTaps(Value x, List<Taps> taps) {
  int axis = x.rank();
  for (auto along = taps.rbegin(); along != taps.rend(); ++along) {
    --axis;
    if (!along->places) continue;
    const Value terms = weighted(tapped(x, axis, along->places), axis, *along);
    x = pick(terms.extent(axis) == 1 ? terms : sum(terms, axis), axis, 0);
  }
  return x;
}

Value applyTapsBackward(Value grad, List<Taps> taps, Dims extents) {
  for (int i = 0; i < extents.size(); ++i) {
    const Taps& along = taps[static_cast<size_t>(i)];
    if (!along.places) continue;
    const int axis = grad.rank() - extents.size() + i;
    const Value copies = broadcastTo(unsqueeze(grad, axis), spliced(grad.shape(), axis, along.places.shape()));
    grad = summedAt(weighted(copies, axis, along), axis, along.places, extents[i]);
  }
  return grad;
}

Value cubicWeight(Value distance, double a) {
  const Value inner = ((a + 2) * distance - (a + 3)) * distance * distance + 1;
  return where(distance <= 1, inner, a * (distance - 1) * (distance - 2) * (distance - 2));
}

Value cubicSlope(Value distance, double a) {
  const Value inner = (3 * (a + 2) * distance - 2 * (a + 3)) * distance;
  return where(distance <= 1, inner, a * (3 * distance - 4) * (distance - 2));
}

}  // namespace foothill::ops
