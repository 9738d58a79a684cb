#include <cmath>

#include "math/indexed.h"
#include "ops/common/reduction.h"

namespace foothill::ops {
namespace {

constexpr ChipDTypes kRankable{.any = kReals, .ascend910B = kCoreReals};
constexpr Rule kPlaces = rule::dtypes("indicesOut", DTypeSet{DType::kI64});
constexpr Rules kSelected{kExact, {rule::dtypes("self", kRankable), rule::sameDType("self valuesOut"), kPlaces}};
constexpr Rules kMedian{
    kExact,
    {rule::dtypes("self", {.any = kReals, .chips = kCoreReals - DTypeSet{DType::kBool, DType::kF64}}),
     rule::sameDType("self valuesOut out"), kPlaces}};

enum class NaNs { kWin, kAreSkipped };

// The lower of the two middle elements.
Ranked median(Value x, int axis, NaNs nans) {
  const int64_t middle = (x.extent(axis) - 1) / 2;
  if (!isFloating(x.dtype())) return sortedAt(x, axis, x.graph->constant(middle, DType::kI64));
  const Value numbers =
      cast(sum(cast(equal(x, x), x.extent(axis) <= INT32_MAX ? DType::kI32 : DType::kI64), axis), DType::kI64);
  const Value place = nans == NaNs::kWin ? where(numbers < x.extent(axis), numbers, middle) : (numbers - 1) / 2;
  return sortedAt(x, axis, place);
}

void storeMedian(Graph& g, NaNs nans, Input self, Output out) {
  const Reduction over(self);
  if (self.empty() && isFloating(self.dtype())) return over.store(g.constant(NAN, self.dtype()), out);
  over.requireTerms();
  over.store(median(flatten(g.load(self)), 0, nans).values, out);
}

void storeMedianAlong(Graph& g, NaNs nans, Input self, const Reduction& over, Output values, Output indices) {
  over.requireTerms();
  const Ranked found = median(atLeastRank1(g.load(self)), over.axis(), nans);
  over.store(found.values, values);
  over.store(found.indices, indices);
}

void storeSorted(Graph& g, Input self, int64_t dim, bool descending, OptionalOutput values, Output indices) {
  if (values) require::sameShape(values, self);
  require::sameShape(indices, self);
  const Ranked sorted = sort(g.load(self), require::axisOf(self, "dim", dim), descending);
  g.store(sorted.values, values);
  g.store(sorted.indices, indices);
}

}  // namespace

extern constexpr Rules aclnnSortRules{kExact, {rule::dtypes("self valuesOut", kRankable), kPlaces}};
void aclnnSort(Graph& g, Input self, bool /*stable*/, int64_t dim, bool descending, Output valuesOut,
               Output indicesOut) {
  storeSorted(g, self, dim, descending, valuesOut, indicesOut);
}

extern constexpr Rules aclnnArgsortRules{kExact,
                                         {rule::dtypes("self", kRankable), rule::dtypes("out", DTypeSet{DType::kI64})}};
void aclnnArgsort(Graph& g, Input self, int64_t dim, bool descending, Output out) {
  storeSorted(g, self, dim, descending, {}, out);
}

extern constexpr Rules aclnnTopkRules = kSelected;
void aclnnTopk(Graph& g, Input self, int64_t k, int64_t dim, bool largest, bool /*sorted*/, Output valuesOut,
               Output indicesOut) {
  const int axis = require::axisOf(self, "dim", dim);
  const Value x = g.load(self);
  require::within("k", k, 0, x.rank() == 0 ? 1 : x.extent(axis));
  const Ranked top = topK(x, axis, k, largest);
  require::shapeIs(valuesOut, top.values.shape());
  require::sameShape(indicesOut, valuesOut);
  g.store(top.values, valuesOut);
  g.store(top.indices, indicesOut);
}

extern constexpr Rules aclnnKthvalueRules = kSelected;
void aclnnKthvalue(Graph& g, Input self, int64_t k, int64_t dim, bool keepdim, Output valuesOut, Output indicesOut) {
  const Reduction over(self, dim, keepdim);
  over.requireTerms();
  const Value x = atLeastRank1(g.load(self));
  require::within("k", k, 1, x.extent(over.axis()));
  const Ranked found = sortedAt(x, over.axis(), g.constant(k - 1, DType::kI64));
  over.store(found.values, valuesOut);
  over.store(found.indices, indicesOut);
}

extern constexpr Rules aclnnMedianRules = kMedian;
void aclnnMedian(Graph& g, Input self, Output valuesOut) { storeMedian(g, NaNs::kWin, self, valuesOut); }

extern constexpr Rules aclnnNanMedianRules = kMedian;
void aclnnNanMedian(Graph& g, Input self, Output out) { storeMedian(g, NaNs::kAreSkipped, self, out); }

extern constexpr Rules aclnnMedianDimRules = kMedian;
void aclnnMedianDim(Graph& g, Input self, int64_t dim, bool keepDim, Output valuesOut, Output indicesOut) {
  storeMedianAlong(g, NaNs::kWin, self, Reduction(self, dim, keepDim), valuesOut, indicesOut);
}

extern constexpr Rules aclnnNanMedianDimRules = kMedian;
void aclnnNanMedianDim(Graph& g, Input self, int64_t dim, bool keepDim, Output valuesOut, Output indicesOut) {
  storeMedianAlong(g, NaNs::kAreSkipped, self, Reduction(self, dim, keepDim), valuesOut, indicesOut);
}

}  // namespace foothill::ops
