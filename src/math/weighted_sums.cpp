#include "math/weighted_sums.h"

#include "ir/layout.h"
#include "math/axis.h"
#include "math/indexed.h"
#include "math/pointwise.h"

namespace foothill {

Value weightedSums(Value x, int axis, const Entries& entries, int64_t extent, DType result) {
  Graph& g = *x.graph;
  const Shape shape = spliced(x.shape(), axis, Shape{extent});
  if (isEmpty(shape) || entries.from.count() == 0) return full(g, shape, 0, result);
  const auto formula = [&] {
    const Shape terms = spliced(x.shape(), axis, Shape{entries.from.extent(1)});
    Shape own = reduced(terms, Axes::all(x.rank()) - Axes::only(axis), true);
    if (axis > 0) own[0] = entries.from.extent(0);
    const auto spread = [&](Value each) { return broadcastTo(reshape(each, own), terms); };
    Value taken = cast(gather(x, axis, spread(entries.from)), DType::kF64);
    if (entries.weights) taken = taken * reshape(cast(entries.weights, DType::kF64), own);
    const Value zeros = full(g, spliced(shape, axis, Shape{extent + 1}), 0, DType::kF64);
    const Value sums = scatter(zeros, axis, spread(cast(entries.to, DType::kI64) + 1), taken, FOOTHILL_REDUCE_ADD);
    return cast(slice(sums, axis, 1, extent), result);
  };
  if (!kSingleOrHalf.contains(x.dtype()) || std::max(x.extent(axis), extent) >= INT32_MAX || x.count() == 0)
    return formula();
  // An index that I32 cannot hold must stay outside its axis.
  const auto narrow = [](Value index) {
    return index.dtype() == DType::kI32 ? index : cast(clamp(index, INT32_MIN, INT32_MAX), DType::kI32);
  };
  return composite(FOOTHILL_OP_WEIGHTED_SUMS, {x, narrow(entries.from), narrow(entries.to), entries.weights},
                   {result, shape}, {axis}, formula);
}

Value bagOfEach(Value starts, int64_t count) {
  const Value begun = sumInto(count + 1, 0, starts, full(*starts.graph, starts.shape(), 1, DType::kI64));
  return scan(FOOTHILL_REDUCTION_SUM, slice(begun, 0, 0, count), 0) - 1;
}

BagSums bagSums(Value x, Value from, Value bounds, Value weights, DType result) {
  const int64_t bags = bounds.count() - 1;
  const auto formula = [&] {
    const Value owners = bagOfEach(bounds, from.count());
    const Entries entries{unsqueeze(from, 0), unsqueeze(where(owners < bags, owners, -1), 0),
                          weights ? unsqueeze(weights, 0) : weights};
    return std::array{weightedSums(x, 0, entries, bags, result), minimum(owners, bags - 1)};
  };
  const auto [sums, owners] =
      !kSingleOrHalf.contains(x.dtype()) || x.count() == 0 || from.count() == 0 || bags == 0
          ? formula()
          : composite<2>(FOOTHILL_OP_BAG_SUMS, {x, from, bounds, weights},
                         {{result, Shape{bags, x.extent(1)}}, {DType::kI64, from.shape()}}, {}, formula);
  return {sums, owners};
}

}  // namespace foothill
