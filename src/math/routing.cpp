#include "math/routing.h"

#include <algorithm>

#include "ir/layout.h"
#include "math/axis.h"
#include "math/bisection.h"
#include "math/indexed.h"
#include "math/pointwise.h"

namespace foothill {

Value placesOf(Value numbers, int64_t count) {
  Graph& g = *numbers.graph;
  const Value places = updateAlong(full(g, Shape{count + 1}, kNowhere, DType::kI64), 0, numbers + 1,
                                   iota(g, numbers.count()), FOOTHILL_REDUCE_REPLACE);
  return slice(places, 0, 1, count);
}

Value rowsOrZeros(Value x, Value index) { return selectAlong(padAlong(x, 0, 1, 0), 0, index + 1); }

Value tokensOf(Value choices, int64_t choicesPerToken) {
  return floorDivide(choices, std::max<int64_t>(choicesPerToken, 1));
}

Routes routesTo(Value experts, int64_t first, int64_t end, int64_t capacity) {
  Graph& g = *experts.graph;
  const Value given = cast(flatten(experts), DType::kI64);
  const auto [keys, order] = sort(where(given < first, INT64_MAX, given), 0, false);
  const Value served = keys < end;
  const Value expertOfPlace = where(served, keys - first, kNowhere);
  const Value ends = placesAmong(keys, iota(g, end - first) + first, AmongEquals::kLast);
  const Value begins = padAlong(ends, 0, 1, -1);
  Routes routes{.order = order, .counts = ends - begins, .ends = ends};
  if (capacity == 0) {
    routes.choiceOfRow = where(served, order, kNowhere);
    routes.expertOfRow = expertOfPlace;
  } else {
    const Shape slots{end - first, capacity};
    const Value turn = iotaAlong(g, slots, 1);
    const Value placeOfRow = where(turn < unsqueeze(routes.counts, 1), unsqueeze(begins, 1) + turn, kNowhere);
    routes.choiceOfRow = rowsOrZeros(order + 1, flatten(placeOfRow)) - 1;
    routes.expertOfRow = flatten(broadcastTo(iotaAlong(g, slots, 0), slots));
  }
  routes.rowOfChoice = placesOf(routes.choiceOfRow, keys.count());
  return routes;
}

Value combined(Value rows, Value rowOfChoice, Value weights, Value addends) {
  // Masks what it gathers, since padding would copy all the rows.
  const Value dropped = equal(rowOfChoice, kNowhere);
  const Value source = rows.extent(0) == 0 ? padAlong(rows, 0, 0, 1) : rows;
  const Value gathered = selectAlong(source, 0, flatten(where(dropped, 0, rowOfChoice)));
  Value terms = where(unsqueeze(dropped, 2), 0, wide(splitAxis(gathered, 0, rowOfChoice.shape())));
  if (addends) terms = terms + wide(addends);
  if (weights) terms = terms * unsqueeze(wide(weights), 2);
  return pick(sum(terms, 1), 1, 0);
}

}  // namespace foothill
