#include "math/axis.h"

#include "base/error.h"
#include "ir/layout.h"
#include "math/indexed.h"
#include "math/pointwise.h"

namespace foothill {
namespace {

// The nodes take only a few dtypes, so that backends need few kernels.
DType reducingType(DType dtype) {
  if (dtype == DType::kU32) return DType::kI64;
  return sizeOf(dtype) < 4 && !isHalf(dtype) ? DType::kI32 : widened(dtype);
}

DType scanningType(DType dtype) {
  if (isComplex(dtype)) return DType::kC128;
  return isFloating(dtype) || dtype == DType::kU64 ? widened(dtype) : DType::kI64;
}

// A count of truths could wrap to 0.
FoothillReduction reductionFor(DType dtype, FoothillReduction reduction) {
  return dtype == DType::kBool && reduction == FOOTHILL_REDUCTION_SUM ? FOOTHILL_REDUCTION_MAX : reduction;
}

// A node that picks `count` elements from each line along `axis`.
Ranked ranked(FoothillOp op, Value x, int axis, int64_t count, List<int64_t> attributes) {
  Graph& g = *x.graph;
  const Shape shape = x.rank() == 0 ? Shape() : spliced(x.shape(), axis, Shape{count});
  if (x.count() == 0 || count == 0) return {full(g, shape, 0, x.dtype()), full(g, shape, 0, DType::kI64)};
  if (x.rank() == 0) return {x, g.constant(0, DType::kI64)};
  const Value keys = x.dtype() == DType::kBool ? cast(x, DType::kU8) : x;
  const Outputs outputs = g.node(op, {keys}, {{keys.dtype(), shape}, {DType::kI64, shape}}, attributes);
  return {cast(outputs[0], x.dtype()), outputs[1]};
}

}  // namespace

int64_t termCount(Dims shape, Axes axes) { return elementCount(reduced(shape, Axes::all(shape.size()) - axes, false)); }

Value reduce(FoothillReduction reduction, Value x, Axes axes) {
  const Shape shape = reduced(x.shape(), axes, true);
  if (x.shape() == shape) return x;
  if (x.count() == 0) {
    const bool one = reduction == FOOTHILL_REDUCTION_PRODUCT || reduction == FOOTHILL_REDUCTION_MIN;
    return full(*x.graph, shape, one ? 1 : 0, x.dtype());
  }
  const Value terms = cast(x, reducingType(x.dtype()));
  const int64_t attributes[] = {reductionFor(x.dtype(), reduction), axes.bits & Axes::all(x.rank()).bits};
  return cast(x.graph->node(FOOTHILL_OP_REDUCE, {terms}, terms.dtype(), shape, attributes), x.dtype());
}

Value mean(Value x, Axes axes) { return cast(sum(wide(x), axes) / termCount(x.shape(), axes), x.dtype()); }

Ranked argReduce(FoothillReduction reduction, Value x, int axis) {
  axis = fromEnd(axis, x.rank());
  if (x.rank() > 0 && x.extent(axis) == 0) {
    refuse("axis {} of the shape {} is empty, so it has no greatest or least", axis, x.shape());
  }
  return ranked(FOOTHILL_OP_ARG_REDUCE, x, axis, 1, {reduction, axis});
}

Ranked sort(Value x, int axis, bool descending) {
  axis = fromEnd(axis, x.rank());
  return ranked(FOOTHILL_OP_SORT, x, axis, x.rank() == 0 ? 1 : x.extent(axis), {axis, descending});
}

Ranked topK(Value x, int axis, int64_t k, bool descending) {
  axis = fromEnd(axis, x.rank());
  if (x.rank() == 0 || k == x.extent(axis)) return sort(x, axis, descending);
  const auto formula = [&] {
    const Ranked all = sort(x, axis, descending);
    return std::array{slice(all.values, axis, 0, k), slice(all.indices, axis, 0, k)};
  };
  const Shape shape = spliced(x.shape(), axis, Shape{k});
  const auto [values, indices] = isEmpty(shape) || x.dtype() == DType::kBool
                                     ? formula()
                                     : composite<2>(FOOTHILL_OP_TOP_K, {x}, {{x.dtype(), shape}, {DType::kI64, shape}},
                                                    {axis, descending}, formula);
  return {values, indices};
}

Ranked sortedAt(Value x, int axis, Value ranks) {
  const Shape shape = spliced(x.shape(), axis, Shape{1});
  const Value each = broadcastTo(ranks, shape);
  const auto formula = [&] {
    const Ranked all = sort(x, axis, false);
    return std::array{gather(all.values, axis, each), gather(all.indices, axis, each)};
  };
  const auto [values, indices] =
      x.count() == 0 || x.dtype() == DType::kBool
          ? formula()
          : composite<2>(FOOTHILL_OP_SORTED_AT, {x, each}, {{x.dtype(), shape}, {DType::kI64, shape}}, {axis}, formula);
  return {values, indices};
}

Ranked runningExtreme(FoothillReduction which, Value x, int axis) {
  const Value terms = cast(x, scanningType(x.dtype()));
  const auto formula = [&] {
    const Value leading = scan(which, terms, axis);
    const Value places = where(equal(terms, leading) | isNaN(terms), iotaAlong(*x.graph, x.shape(), axis), 0);
    return std::array{leading, scan(FOOTHILL_REDUCTION_MAX, places, axis)};
  };
  const auto [values, indices] =
      x.count() <= 1 || terms.dtype() == DType::kU64
          ? formula()
          : composite<2>(FOOTHILL_OP_RUNNING_EXTREME, {terms}, {{terms.dtype(), x.shape()}, {DType::kI64, x.shape()}},
                         {which, axis}, formula);
  return {cast(values, x.dtype()), indices};
}

Value scan(FoothillReduction reduction, Value x, int axis) {
  if (x.count() <= 1) return x;
  const Value terms = cast(x, scanningType(x.dtype()));
  const int64_t attributes[] = {reductionFor(x.dtype(), reduction), fromEnd(axis, x.rank())};
  return cast(x.graph->node(FOOTHILL_OP_SCAN, {terms}, terms.dtype(), x.shape(), attributes), x.dtype());
}

Compacted compact(Value mask) {
  Graph& g = *mask.graph;
  const Shape shape{mask.count()};
  if (mask.count() == 0) return {full(g, shape, 0, DType::kI64), g.constant(0, DType::kI64)};
  const Outputs outputs = g.node(FOOTHILL_OP_COMPACT, {flatten(mask)}, {{DType::kI64, shape}, {DType::kI64, {}}});
  return {outputs[0], outputs[1]};
}

}  // namespace foothill
