#include "ops/common/taps.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "math/indexed.h"
#include "math/weighted_sums.h"

namespace foothill::ops {
namespace {

// An index for x that has all the places along `axis`.
Value indexAlong(Value x, int axis, Value places) {
  return broadcastTo(withUnitAxes(flatten(places), x.rank() - 1 - axis),
                     spliced(x.shape(), axis, Shape{places.count()}));
}

// From the image to the results.
Entries entriesOf(const Taps& taps) {
  Graph& g = *taps.places.graph;
  const Shape shape(taps.places.shape());
  const auto listed = [&](Value each) { return reshape(broadcastTo(each, shape), Shape{1, elementCount(shape)}); };
  const Value results = iota(g, shape[1], DType::kI32);
  return {listed(cast(taps.places, DType::kI32)),
          listed(taps.ragged ? where(notEqual(taps.weights, 0), results, -1) : results),
          taps.weights ? listed(taps.weights) : Value()};
}

// Calls map(x, taps, axis, extent, dtype) for each axis that has taps. Those that shrink x come first, so that nothing
// in between is larger than both ends. The last axis is the slowest, and is mapped while x is smallest.
template <class Map>
Value alongEachAxis(Value x, List<Taps> taps, Dims extents, DType result, const Map& map) {
  const int first = x.rank() - extents.size();
  std::vector<int> order;
  for (int i = 0; i < extents.size(); ++i) {
    if (taps[i].places) order.push_back(i);
  }
  std::ranges::sort(order, {}, [&](int i) {
    const double growth =
        static_cast<double>(extents[i]) / static_cast<double>(std::max<int64_t>(x.extent(first + i), 1));
    const bool last = i + 1 == extents.size();
    return std::tuple(growth > 1, last == (growth <= 1), growth, i);
  });
  for (const int i : order) x = map(x, taps[i], first + i, extents[i], i == order.back() ? result : widened(result));
  return x;
}

}  // namespace

Value tapped(Value x, int axis, Value places) {
  return splitAxis(gather(x, axis, indexAlong(x, axis, places)), axis, places.shape());
}

Value applyTaps(Value x, List<Taps> taps, DType result) {
  Shape extents;
  for (const Taps& along : taps) extents.push(along.places ? along.places.extent(1) : 0);
  return alongEachAxis(x, taps, extents, result, [](Value y, const Taps& along, int axis, int64_t extent, DType dtype) {
    if (!along.weights && along.places.extent(0) == 1) return pick(tapped(y, axis, along.places), axis, 0);
    return weightedSums(y, axis, entriesOf(along), extent, dtype);
  });
}

Value applyTapsBackward(Value grad, List<Taps> taps, Dims extents, DType result) {
  return alongEachAxis(
      grad, taps, extents, result, [](Value y, const Taps& along, int axis, int64_t extent, DType dtype) {
        const auto [places, results, weights] = entriesOf(along);
        return weightedSums(y, axis, {maximum(results, 0), where(results < 0, -1, places), weights}, extent, dtype);
      });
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
