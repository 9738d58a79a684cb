#include <optional>

#include "math/indexed.h"
#include "ops/common/optional_outputs.h"
#include "ops/common/reduction.h"

namespace foothill::ops {
namespace {

constexpr int kNoDim = 1000;

constexpr Rules kUniqueOutputs{kExact,
                               {rule::sameDType("self valueOut"), rule::dtypes("inverseOut countsOut", kIndices)}};
constexpr Rules kSortedUnique{kExact, {rule::dtypes("self", kReals), rule::like(kUniqueOutputs)}};

// Whether each element of a matrix differs from the one above it. The first row does.
Value differsFromAbove(Value x) {
  const int64_t below = x.extent(0) - 1;
  const Value first = full(*x.graph, Shape{1, x.extent(1)}, 1, DType::kBool);
  return below == 0 ? first : concat({first, notEqual(slice(x, 0, 1, below), slice(x, 0, 0, below))}, 0);
}

// From 0, a number for each run that `starts` begins.
Value runNumbers(Value starts) { return scan(FOOTHILL_REDUCTION_SUM, cast(starts, DType::kI64), 0) - 1; }

Value unsorted(Value sorted, Value order) {
  return scatter(full(*sorted.graph, sorted.shape(), 0, sorted.dtype()), 0, order, sorted, FOOTHILL_REDUCE_REPLACE);
}

// The dictionary order of a matrix's rows, as a column. Each round ranks the elements within their columns and joins
// the columns in pairs, so the graph grows with the logarithm of the width.
Value dictionaryOrder(Value keys) {
  while (keys.extent(1) > 1) {
    const Ranked sorted = sort(keys, 0, false);
    const int64_t pairs = (keys.extent(1) + 1) / 2;
    const Value ranks = pad(unsorted(runNumbers(differsFromAbove(sorted.values)), sorted.indices), Shape{0, 0},
                            Shape{0, keys.extent(1) % 2}, Scalar::ofInteger(0));
    keys = slice(ranks, 1, 0, pairs, 2) * keys.extent(0) + slice(ranks, 1, 1, pairs, 2);
  }
  return sort(keys, 0, false).indices;
}

// The slices of x at the first `count` of `places` along `axis`, packed densely at the start of a line of x's size.
Value packedSlices(Value x, int axis, Value places, Value count) {
  if (x.rank() == 1) return gather(x, 0, places);
  const int64_t inner = elementCount(x.shape().part(axis + 1, x.rank()));
  const Value element = iota(*x.graph, x.count());
  const Value row = element / inner;
  const Value source = ((row / count) * x.extent(axis) + gather(places, 0, row % count)) * inner + element % inner;
  return gather(flatten(x), 0, minimum(source, x.count() - 1));
}

// Stores a line at the start of `out`, which phase two then gives `shape`, with `count` on `axis`.
void storeResized(Graph& g, Value line, Dims shape, int axis, Value count, Output out) {
  out.checkRank();
  if (out.count() < line.count()) {
    refuse("{} has shape {}, but needs room for {} elements", out.name(), out.shape(), line.count());
  }
  if (!out.contiguous()) refuse("{} has strides {}, but must be contiguous", out.name(), out.strides());
  g.store(line, cropped(flatten(g.target(out)), line.shape()));
  g.resize(out, shape, axis, count);
}

struct UniqueOutputs {
  Output values;
  OptionalOutput inverse;
  OptionalOutput counts;
};

// Without `dim` the items are elements, and with it slices.
void storeUnique(Graph& g, Input self, std::optional<int64_t> dim, bool sorts, const UniqueOutputs& out) {
  const int axis = dim ? require::axisOf(self, "dim", *dim) : 0;
  const Value x = dim ? atLeastRank1(g.load(self)) : flatten(g.load(self));
  const Shape items{x.extent(axis)};
  if (out.inverse) require::shapeIs(out.inverse, dim ? items : self.shape());
  if (self.empty()) {
    if (items[0] > 0) refuse("self has shape {}, but only the axis dim may be empty", self.shape());
    const Value none = g.constant(0, DType::kI64);
    g.resize(out.values, x.shape(), axis, none);
    if (out.counts) g.resize(out.counts, items, 0, none);
    return;
  }

  Value rows = reshape(moveAxis(x, axis, 0), Shape{items[0], x.count() / items[0]});
  const Value order = sorts ? dictionaryOrder(rows) : Value();
  if (sorts) rows = gather(rows, 0, broadcastTo(order, rows.shape()));
  const Value starts = flatten(amax(differsFromAbove(rows), 1));
  const Compacted found = compact(starts);
  const Value runs = runNumbers(starts);

  const Value places = sorts ? gather(flatten(order), 0, found.places) : found.places;
  storeResized(g, packedSlices(x, axis, places, found.count), x.shape(), axis, found.count, out.values);
  if (out.inverse) g.store(reshape(sorts ? unsorted(runs, flatten(order)) : runs, out.inverse.shape()), out.inverse);
  if (out.counts) {
    const Value counts =
        scatter(full(g, items, 0, DType::kI64), 0, runs, g.constant(1, DType::kI64), FOOTHILL_REDUCE_ADD);
    storeResized(g, counts, items, 0, found.count, out.counts);
  }
}

}  // namespace

extern constexpr Rules aclnnUniqueRules = kSortedUnique;
void aclnnUnique(Graph& g, Input self, bool /*sorted*/, bool returnInverse, Output valueOut, Output inverseOut) {
  storeUnique(g, self, {}, true, {valueOut, outputIf(returnInverse, inverseOut), {}});
}

extern constexpr Rules aclnnUnique2Rules = kSortedUnique;
void aclnnUnique2(Graph& g, Input self, bool /*sorted*/, bool returnInverse, bool returnCounts, Output valueOut,
                  Output inverseOut, Output countsOut) {
  const bool inverse = returnInverse || (returnCounts && inverseOut.shape() == self.shape());
  storeUnique(g, self, {}, true, {valueOut, outputIf(inverse, inverseOut), outputIf(returnCounts, countsOut)});
}

extern constexpr Rules aclnnUniqueDimRules = kSortedUnique;
void aclnnUniqueDim(Graph& g, Input self, bool /*sorted*/, bool returnInverse, int64_t dim, Output valueOut,
                    Output inverseOut, Output countsOut) {
  // PyTorch's adapter returns the inverse whether or not it asked for it.
  const bool inverse = returnInverse || !inverseOut.empty();
  storeUnique(g, self, dim, true, {valueOut, outputIf(inverse, inverseOut), countsOut});
}

extern constexpr Rules aclnnUniqueConsecutiveRules{
    kExact,
    {rule::dtypes("self", kNumbers), rule::like(kUniqueOutputs), rule::oneOf("dim", {kNoDim}).on(k950),
     rule::oneOf("returnInverse", {0}).on(k950)}};
void aclnnUniqueConsecutive(Graph& g, Input self, bool returnInverse, bool returnCounts, int64_t dim, Output valueOut,
                            Output inverseOut, Output countsOut) {
  storeUnique(g, self, dim == kNoDim ? std::nullopt : std::optional(dim), false,
              {valueOut, outputIf(returnInverse, inverseOut), outputIf(returnCounts, countsOut)});
}

}  // namespace foothill::ops
