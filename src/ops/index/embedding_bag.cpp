#include <cmath>

#include "math/axis.h"
#include "math/indexed.h"
#include "math/norms.h"
#include "math/weighted_sums.h"
#include "ops/common/elements.h"

namespace foothill::ops {
namespace {

enum BagMode : int64_t { kBagSum = 0, kBagMean = 1 };  // any other is the maximum

// An offset below the one before it is a fault, and so is one past the `count` entries.
Value checkedOffsets(Value offsets, int64_t count) {
  const int64_t places = extentSum("indices", count, 1);
  const Value previous = padAlong(offsets, 0, 1, -1);
  return checkedIndex(previous + checkedIndex(offsets - previous, places), places);
}

// The entries of each bag. Those that belong to none go to a spare bag after the last.
struct Bags {
  Value combined(Value entries, double start, FoothillReduce reduce) const {
    const Value starts = full(*entries.graph, withExtent(entries.shape(), 0, count + 1), start, entries.dtype());
    return updateAlong(starts, 0, owners, entries, reduce);
  }
  Value withoutSpare(Value x) const { return slice(x, 0, 0, count); }

  int64_t count;
  Value owners;
};

// In each column, the index of the first entry that holds its bag's maximum; 0 for an empty bag.
Value indicesOfMaxima(const Bags& bags, Value index, Value rows, Value maxima) {
  const int64_t none = index.count();
  const Value holds = equal(rows, selectAlong(maxima, 0, bags.owners)) | isNaN(rows);
  const Value places = where(holds, iotaAlong(*rows.graph, rows.shape(), 0), none);
  const Value first = bags.withoutSpare(bags.combined(places, static_cast<double>(none), FOOTHILL_REDUCE_MIN));
  return reshape(gather(padAlong(index, 0, 0, 1), 0, flatten(first)), first.shape());
}

// The chips differ over whether there is an entry for the last offset, and callers over whether they want any.
void storePerBag(Graph& g, Value values, int64_t offsets, Output out) {
  if (out.empty()) return;
  storeElements(g, padAlong(values, 0, 0, out.count() == offsets ? offsets - values.count() : 0), out);
}

}  // namespace

extern constexpr Rules aclnnEmbeddingBagRules{
    kAccumulated,
    {rule::dtypes("weight", {.any = kFloats, .chips = kSingleOrHalf}), rule::sameDType("weight output"),
     rule::dtypes("perSampleWeights", {.any = kFloats, .chips = kSingleOrHalf}).unlessEmpty(),
     rule::dtypes("indices offsets", kIntegers - kLargeUnsigned),
     rule::dtypes("offset2bag bagSize maxIndices", kIndices), rule::rank("weight", 2), rule::ranks("indices", 0, 2),
     rule::ranks("offsets", 0, 1)}};
void aclnnEmbeddingBag(Graph& g, Input weight, Input indices, Input offsets, bool /*scaleGradByFreq*/, int64_t mode,
                       bool /*sparse*/, OptionalInput perSampleWeights, bool includeLastOffset, int64_t paddingIdx,
                       Output output, Output offset2bag, Output bagSize, Output maxIndices) {
  const Value table = elementsOf(g, weight);
  if (includeLastOffset) {
    require::rankIn(indices, 0, 1);
    require::notEmpty(offsets);
  }

  const Value index = flatten(g.load(indices, DType::kI64));
  const Value starts =
      indices.rank() == 2 ? iota(g, indices.shape()[0]) * indices.shape()[1] : flatten(g.load(offsets, DType::kI64));
  const int64_t count = starts.count() - (includeLastOffset ? 1 : 0);
  const Value checked = checkedOffsets(starts, index.count());
  Value weights;
  if (perSampleWeights && !(perSampleWeights.empty() && !indices.empty())) {
    require::within("mode, with perSampleWeights,", mode, kBagSum, kBagSum);
    require::sameDType(perSampleWeights, weight);
    require::countIs(perSampleWeights, indices.count());
    weights = flatten(g.loadWide(perSampleWeights));
  }
  const bool sumsUp = mode == kBagSum || mode == kBagMean;
  const DType summed = mode == kBagSum ? table.dtype() : widened(table.dtype());
  Value sums, sizes, bagOf;
  Bags bags{count, {}};
  if (sumsUp && paddingIdx < 0) {
    const Value bounds =
        includeLastOffset ? checked : concat({checked, full(g, Shape{1}, index.count(), DType::kI64)}, 0);
    const BagSums found = bagSums(table, index, bounds, weights, summed);
    sums = found.sums;
    sizes = slice(bounds, 0, 1, count) - slice(bounds, 0, 0, count);
    bagOf = found.bagOfEach;
  } else {
    const Value last = bagOfEach(checked, index.count());
    bags.owners = where(paddingIdx < 0 ? last < 0 : (last < 0) | equal(index, paddingIdx), count, last);
    const Entries entries{unsqueeze(index, 0), unsqueeze(where(bags.owners < count, bags.owners, -1), 0),
                          weights ? unsqueeze(weights, 0) : weights};
    sums = weightedSums(table, 0, entries, count, summed);
    sizes = bags.withoutSpare(bags.combined(full(g, index.shape(), 1, DType::kI64), 0, FOOTHILL_REDUCE_ADD));
    bagOf = minimum(last, count - 1);
  }
  if (sumsUp) {
    storeElements(g, mode == kBagSum ? sums : sums / settled(unsqueeze(maximum(sizes, 1), 1), sums.dtype()), output);
    g.store(g.constant(0, maxIndices.dtype()), maxIndices);
  } else {
    const Value rows = wide(selectAlong(table, 0, index));
    const Value maxima = bags.combined(rows, -HUGE_VAL, FOOTHILL_REDUCE_MAX_OR_NAN);
    storeElements(g, where(unsqueeze(sizes, 1) > 0, bags.withoutSpare(maxima), 0), output);
    storeElements(g, indicesOfMaxima(bags, index, rows, maxima), maxIndices);
  }
  if (!offset2bag.empty()) storeElements(g, bagOf, offset2bag);
  storePerBag(g, sizes, starts.count(), bagSize);
}

}  // namespace foothill::ops
