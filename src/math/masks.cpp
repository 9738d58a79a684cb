#include "math/masks.h"

#include <vector>

#include "ir/layout.h"
#include "math/axis.h"
#include "math/indexed.h"
#include "math/pointwise.h"

namespace foothill {

Selected nonzero(Value mask, int64_t room, bool byAxis) {
  Graph& g = *mask.graph;
  const Shape shape{room * mask.rank()};
  const auto formula = [&] {
    const Compacted found = compact(mask);
    const Value places = slice(found.places, 0, 0, room);
    std::vector<Value> columns(mask.rank());
    for (int axis = 0; axis < mask.rank(); ++axis)
      columns[axis] = unsqueeze(coordinateOf(places, mask.shape(), axis), 1);
    if (!byAxis) return std::array{flatten(concat(columns, 1)), found.count};
    // The rows lie `count` apart, so each is written over the unused end of the one before.
    const Value targets = flatten(iotaAlong(g, Shape{mask.rank(), room}, 0) * found.count + iota(g, room));
    return std::array{
        updateAlong(full(g, shape, 0, DType::kI64), 0, targets, flatten(concat(columns, 0)), FOOTHILL_REDUCE_REPLACE),
        found.count};
  };
  std::vector<int64_t> attributes{byAxis ? 1 : 0};
  attributes.insert(attributes.end(), mask.shape().begin(), mask.shape().end());
  const auto [items, count] = mask.count() == 0
                                  ? formula()
                                  : composite<2>(FOOTHILL_OP_NONZERO, {flatten(mask)},
                                                 {{DType::kI64, shape}, {DType::kI64, {}}}, attributes, formula);
  return {items, count};
}

Selected maskedSelect(Value x, Value mask) {
  const auto formula = [&] {
    const Compacted found = compact(mask);
    return std::array{gather(flatten(x), 0, found.places), found.count};
  };
  const auto [items, count] = mask.count() == 0
                                  ? formula()
                                  : composite<2>(FOOTHILL_OP_MASKED_SELECT, {flatten(x), flatten(mask)},
                                                 {{x.dtype(), Shape{x.count()}}, {DType::kI64, {}}}, {}, formula);
  return {items, count};
}

}  // namespace foothill
