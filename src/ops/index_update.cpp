#include "ops/index_update.h"

#include "ops/check.h"
#include "ops/indexing.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kIndexCopyTypes = kCore | DTypeSet{DType::kU32, DType::kU64};
constexpr PerChip<DTypeSet> kIndexCopyRules{.any = kIndexCopyTypes, .ascend910B = kCore, .ascend950 = kIndexCopyTypes};

// Returns the axis.
int checkSliceUpdate(DTypeSet dtypes, Input self, int64_t dim, Input index, Input source, Output out) {
  check::dtypeIn(dtypes, self);
  check::dtypeIn(kIndices, index);
  check::sameDType(source, self);
  check::sameDType(out, self);
  check::sameShape(out, self);
  check::isList(index);
  check::sameRank(source, self);
  const int axis = axisOf(self, "dim", dim);
  for (int other = 0; other < self.rank(); ++other) {
    if (other != axis) check::sameExtent(source, self, other);
  }
  if (index.count() != extentsOf(source)[axis]) {
    refuse("index has shape {}, but must have {} elements, the extent of source on axis {}", index.shape(),
           extentsOf(source)[axis], axis);
  }
  return axis;
}

}  // namespace

void indexCopy(Graph& g, Input selfRef, int64_t dim, Input index, Input source, Output outRef) {
  const int axis = checkSliceUpdate(kIndexCopyRules[g.chip()], selfRef, dim, index, source, outRef);
  if (outRef.view().format != selfRef.view().format) {
    refuse("outRef has format {}, but must have that of selfRef, {}", outRef.view().format, selfRef.view().format);
  }
  if (source.empty()) return copyThrough(g, selfRef, outRef);

  const Value slices = g.strided(withAnAxis(source));
  scatterElements(g, selfRef, axis, spread(index, extentsOf(source), axis), slices, FOOTHILL_REDUCE_REPLACE,
                  kNegativeIndicesFault, outRef);
}

void indexAdd(Graph& g, Input self, int64_t dim, Input index, Input source, ScalarInput alpha, Output out) {
  const int axis = checkSliceUpdate(kCore - kComplex, self, dim, index, source, out);
  check::realUnlessComplex(alpha, self);
  if (source.empty()) return copyThrough(g, self, out);

  Value terms = g.strided(withAnAxis(source));
  if (alpha.to(self.dtype()).real() != 1) {
    terms = g.elementwise(FOOTHILL_OP_MUL, {terms, g.constant(alpha, self.dtype())});
  }
  scatterElements(g, self, axis, spread(index, extentsOf(source), axis), terms, FOOTHILL_REDUCE_ADD,
                  kNegativeIndicesFault, out);
}

}  // namespace foothill::ops
