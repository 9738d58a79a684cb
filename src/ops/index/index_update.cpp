#include "ops/common/definition.h"
#include "ops/common/indexing.h"

namespace foothill::ops {
namespace {

constexpr Rules kUpdatingSlices{
    kExact,
    {rule::dtypes("index", kIndices), rule::sameDType("self selfRef source out outRef"), rule::ranks("index", 0, 1)}};
constexpr Rules kAddingSlices{
    kExact, {rule::dtypes("self", kCoreReals), rule::like(kUpdatingSlices), rule::dtypes("alpha", kReals)}};

// Returns the axis.
int checkSliceUpdate(Input self, int64_t dim, Input index, Input source, Output out) {
  require::sameShape(out, self);
  require::sameRank(source, self);
  const int axis = require::axisOf(self, "dim", dim);
  for (int other = 0; other < self.rank(); ++other) {
    if (other != axis) require::sameExtent(source, self, other);
  }
  if (index.count() != atLeastRank1(source.shape())[axis]) {
    refuse("index has shape {}, but must have {} elements, the extent of source on axis {}", index.shape(),
           atLeastRank1(source.shape())[axis], axis);
  }
  return axis;
}

// out = self, with each of `slices` combined into the one that the index names.
void updateSlices(Graph& g, Input self, int axis, Input index, Value slices, FoothillReduce reduce, Output out) {
  const Value places = broadcastTo(withUnitAxes(elementsOf(g, index), slices.rank() - 1 - axis), slices.shape());
  scatterElements(g, self, axis, places, slices, reduce, NegativeIndices::kFault, out);
}

}  // namespace

extern constexpr Rules aclnnIndexCopyRules{
    kExact,
    {rule::dtypes("selfRef", {.any = kCore | DTypeSet{DType::kU32, DType::kU64}, .ascend910B = kCore}),
     rule::like(kUpdatingSlices)}};
void aclnnIndexCopy(Graph& g, Input selfRef, int64_t dim, Input index, Input source, Output outRef) {
  const int axis = checkSliceUpdate(selfRef, dim, index, source, outRef);
  if (outRef.view().format != selfRef.view().format) {
    refuse("outRef has format {}, but must have that of selfRef, {}", outRef.view().format, selfRef.view().format);
  }
  if (source.empty()) return copyThrough(g, selfRef, outRef);

  updateSlices(g, selfRef, axis, index, atLeastRank1(elementsOf(g, source)), FOOTHILL_REDUCE_REPLACE, outRef);
}

void aclnnInplaceIndexCopy(Graph& g, Output selfRef, int64_t dim, Input index, Input source) {
  aclnnIndexCopy(g, selfRef, dim, index, source, selfRef);
}

extern constexpr Rules aclnnIndexAddRules = kAddingSlices;
void aclnnIndexAdd(Graph& g, Input self, int64_t dim, Input index, Input source, ScalarInput alpha, Output out) {
  const int axis = checkSliceUpdate(self, dim, index, source, out);
  if (source.empty()) return copyThrough(g, self, out);

  Value terms = atLeastRank1(elementsOf(g, source));
  if (alpha.to(self.dtype()).real() != 1) {
    terms = terms * g.constant(alpha, self.dtype());
  }
  updateSlices(g, self, axis, index, terms, FOOTHILL_REDUCE_ADD, out);
}

extern constexpr Rules aclnnIndexAddV2Rules{kExact, {rule::like(kAddingSlices), rule::range("mode", 0, 1)}};
void aclnnIndexAddV2(Graph& g, Input self, int64_t dim, Input index, Input source, ScalarInput alpha, int64_t mode,
                     Output out) {
  if (mode == 0 && g.chip() != Chip::kAny && self.rank() != 2) {
    refuse("self has rank {}, but must have rank 2 on this chip, since mode is 0", self.rank());
  }
  aclnnIndexAdd(g, self, dim, index, source, alpha, out);
}

}  // namespace foothill::ops
