#include "ops/common/definition.h"
#include "ops/common/indexing.h"

namespace foothill::ops {
namespace {

constexpr Rules kSlices{kExact, {rule::sameDType("self out"), rule::dtypes("index", kIndices)}};

// The extents of self, with those of index in place of `axis`.
Shape extentsOfSlices(Input self, int axis, Input index) {
  index.checkRank();
  if (self.rank() + atLeastRank1(index.shape()).size() - 1 > kMaxRank) {
    refuse("self has rank {} and index has rank {}, but out can have at most rank {}", self.rank(), index.rank(),
           kMaxRank);
  }
  return spliced(atLeastRank1(self.shape()), axis, atLeastRank1(index.shape()));
}

// For each index, the whole slice of self at that place on `axis`.
void gatherSlices(Graph& g, Input self, int axis, Input index, NegativeIndices wrap, Output out) {
  const Shape extents = extentsOfSlices(self, axis, index);
  out.checkRank();
  const Dims wanted = self.rank() == 0 ? self.shape() : extents;
  if (out.shape() != wanted) refuse("out has shape {}, but the slices of self have shape {}", out.shape(), wanted);
  if (self.rank() == 0 && index.count() != 1) {
    refuse("index has shape {}, but must have one element, since self has rank 0", index.shape());
  }
  if (out.empty()) return;

  // To reach the rank of the result, self repeats along every axis of index but the first.
  Value table = atLeastRank1(elementsOf(g, self));
  for (int added = 1; added < index.rank(); ++added) table = unsqueeze(table, axis + 1);
  table = broadcastTo(table, withExtent(extents, axis, table.extent(axis)));
  const Value places = withUnitAxes(elementsOf(g, index), std::max(self.rank() - 1 - axis, 0));
  g.store(gather(table, axis, broadcastTo(places, extents), wrap), atLeastRank1(elementsTarget(g, out)));
}

}  // namespace

extern constexpr Rules aclnnGatherRules{
    kExact,
    {rule::dtypes("self", {.any = kReals | DTypeSet{DType::kE5M2, DType::kE4M3, DType::kE8M0}, .ascend910B = kReals}),
     rule::sameDType("self out"), rule::dtypes("index", kIndices).unlessEmpty()}};
void aclnnGather(Graph& g, Input self, int64_t dim, Input index, Output out) {
  // PyTorch passes on an empty index of any rank, which a chip refuses.
  if (!index.empty() || g.chip() != Chip::kAny) require::sameRank(index, self);
  require::sameShape(out, index);
  const int axis = require::axisOf(self, "dim", dim);
  if (index.empty()) return;
  require::fitsWithin(index, self, axis);
  require::notEmpty(self);

  const Value table = atLeastRank1(elementsOf(g, self));
  g.store(gather(table, axis, atLeastRank1(elementsOf(g, index)), NegativeIndices::kWrap),
          atLeastRank1(elementsTarget(g, out)));
}

extern constexpr Rules aclnnGatherV2Rules{
    kExact, {rule::dtypes("self", {.any = kCore | DTypeSet{DType::kU16}, .ascend910B = kCore}), rule::like(kSlices)}};
void aclnnGatherV2(Graph& g, Input self, int64_t dim, Input index, Output out) {
  gatherSlices(g, self, require::axisOf(self, "dim", dim), index, NegativeIndices::kWrap, out);
}

extern constexpr Rules aclnnIndexSelectRules{kExact,
                                             {rule::dtypes("self", kNumbers), rule::like(kSlices),
                                              rule::plainFormat("self index out"), rule::ranks("index", 0, 1)}};
void aclnnIndexSelect(Graph& g, Input self, int64_t dim, Input index, Output out) {
  const int axis = require::axisOf(self, "dim", dim);
  // With nothing to select, any empty out will do.
  if (out.empty() && self.rank() > 0 && isEmpty(extentsOfSlices(self, axis, index))) return;
  gatherSlices(g, self, axis, index, NegativeIndices::kFault, out);
}

extern constexpr Rules aclnnGatherV3Rules{kExact,
                                          {rule::dtypes("self", {.any = kMovable, .chips = kCore}), rule::like(kSlices),
                                           rule::range("mode", 0, 1), rule::ranks("self", 1, kMaxRank)}};
void aclnnGatherV3(Graph& g, Input self, int64_t dim, Input index, int64_t batchDims, int64_t /*mode*/, Output out) {
  const Value x = elementsOf(g, self);
  const int axis = require::axisOf(self, "dim", dim);
  const Value places = g.strided(index);
  require::within("batchDims", batchDims, 0, std::min(axis, index.rank()));
  const auto batches = static_cast<int>(batchDims);
  for (int batch = 0; batch < batches; ++batch) require::sameExtent(index, self, batch);

  const Dims perBatch = index.shape().part(batches, index.rank());
  const Shape flat = withExtent(x.shape(), axis, elementCount(perBatch));
  const Shape ofPlaces = reduced(flat, Axes::range(batches, x.rank()) - Axes::only(axis), true);
  const Value picked = gather(x, axis, broadcastTo(reshape(places, ofPlaces), flat));
  storeElements(g, splitAxis(picked, axis, perBatch), out);
}

}  // namespace foothill::ops
