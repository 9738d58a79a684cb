#include "ops/common/definition.h"
#include "ops/common/indexing.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kIndexCopyTypes = kCore | DTypeSet{DType::kU32, DType::kU64};
constexpr PerChip<DTypeSet> kIndexCopyRules{.any = kIndexCopyTypes, .ascend910B = kCore, .ascend950 = kIndexCopyTypes};

// Returns the axis.
int checkSliceUpdate(DTypeSet dtypes, Input self, int64_t dim, Input index, Input source, Output out) {
  require::dtypeIn(dtypes, self);
  require::dtypeIn(kIndices, index);
  require::sameDType(source, self);
  require::sameDType(out, self);
  require::sameShape(out, self);
  require::isList(index);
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

void aclnnIndexCopy(Graph& g, Input selfRef, int64_t dim, Input index, Input source, Output outRef) {
  const int axis = checkSliceUpdate(kIndexCopyRules[g.chip()], selfRef, dim, index, source, outRef);
  if (outRef.view().format != selfRef.view().format) {
    refuse("outRef has format {}, but must have that of selfRef, {}", outRef.view().format, selfRef.view().format);
  }
  if (source.empty()) return copyThrough(g, selfRef, outRef);

  updateSlices(g, selfRef, axis, index, atLeastRank1(elementsOf(g, source)), FOOTHILL_REDUCE_REPLACE, outRef);
}

void aclnnInplaceIndexCopy(Graph& g, Output selfRef, int64_t dim, Input index, Input source) {
  aclnnIndexCopy(g, selfRef, dim, index, source, selfRef);
}

void aclnnIndexAdd(Graph& g, Input self, int64_t dim, Input index, Input source, ScalarInput alpha, Output out) {
  const int axis = checkSliceUpdate(kCore - kComplex, self, dim, index, source, out);
  require::realUnlessComplex(alpha, self);
  if (source.empty()) return copyThrough(g, self, out);

  Value terms = atLeastRank1(elementsOf(g, source));
  if (alpha.to(self.dtype()).real() != 1) {
    terms = terms * g.constant(alpha, self.dtype());
  }
  updateSlices(g, self, axis, index, terms, FOOTHILL_REDUCE_ADD, out);
}

// The mode chooses between the chip's kernels.
void aclnnIndexAddV2(Graph& g, Input self, int64_t dim, Input index, Input source, ScalarInput alpha, int64_t mode,
                     Output out) {
  require::within("mode", mode, 0, 1);
  aclnnIndexAdd(g, self, dim, index, source, alpha, out);
}

}  // namespace foothill::ops
