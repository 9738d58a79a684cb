#include "ops/definition.h"
#include "ops/index/indexing.h"

namespace foothill::ops {
namespace {

struct ScatterRules {
  bool inputsMixRanks0And1;
  bool rank0SelfFillsRank1Out;
};
constexpr PerChip<ScatterRules> kScatterRules{
    .any = {true, true}, .ascend910B = {false, false}, .ascend950 = {true, false}};

void checkScatterRank(const ScatterRules& rules, Input operand, Input self) {
  require::sameRank(operand, self);
  if (!rules.inputsMixRanks0And1) require::equalRank(operand, self);
}

// Checks all that does not depend on where the updates come from, and returns the axis.
int checkScatter(const ScatterRules& rules, Input self, int64_t dim, Input index, Output out) {
  require::dtypeIn(kIndices, index);
  checkScatterRank(rules, index, self);
  const bool outHoldsLoneElement = (out.rank() == 0 && self.count() == 1) ||
                                   (self.rank() == 0 && out.shape() == extentsOf(self) && rules.rank0SelfFillsRank1Out);
  if (!outHoldsLoneElement) require::sameShape(out, self);
  const int axis = require::axisOf(self, "dim", dim);
  require::fitsWithin(index, self, axis);
  return axis;
}

FoothillReduce scatterReduction(int64_t reduce, DType dtype) {
  if (reduce < FOOTHILL_REDUCE_REPLACE || reduce > FOOTHILL_REDUCE_MEAN) {
    refuse("reduce is {}, but must be 0 (replace), 1 (add), 2 (multiply), 3 (maximum), 4 (minimum) or 5 (mean)",
           reduce);
  }
  const bool undefined = reduce > FOOTHILL_REDUCE_MUL && (dtype == DType::kBool || isComplex(dtype));
  return undefined ? FOOTHILL_REDUCE_REPLACE : static_cast<FoothillReduce>(reduce);
}

// With an empty index, no other parameter is examined.
void scatterNothing(Graph& g, Input self, Output out) {
  if (self.count() != 1 || out.count() != 1) require::sameShape(out, self);
  copyThrough(g, self, out);
}

}  // namespace

void aclnnScatter(Graph& g, Input self, int64_t dim, Input index, Input src, int64_t reduce, Output out) {
  require::dtypeIn(kCore, self);
  require::sameDType(src, self);
  require::sameDType(out, self);
  if (index.empty()) return scatterNothing(g, self, out);
  const ScatterRules& rules = kScatterRules[g.chip()];
  const int axis = checkScatter(rules, self, dim, index, out);
  checkScatterRank(rules, src, self);
  require::fitsWithin(index, src, require::kNoAxis);
  const FoothillReduce reduction = scatterReduction(reduce, self.dtype());

  index.checkAddressable();  // before its extents crop src
  const Value updates = g.strided(cropped(src, extentsOf(index)));
  scatterElements(g, self, axis, withAnAxis(index), updates, reduction, NegativeIndices::kWrap, out);
}

void aclnnInplaceScatter(Graph& g, Output selfRef, int64_t dim, Input index, Input src, int64_t reduce) {
  aclnnScatter(g, selfRef, dim, index, src, reduce, selfRef);
}

void aclnnScatterValue(Graph& g, Input self, int64_t dim, Input index, ScalarInput value, int64_t reduce, Output out) {
  require::realUnlessComplex(value, self);
  require::dtypeIn(kCore, self);
  require::sameDType(out, self);
  if (index.empty()) return scatterNothing(g, self, out);
  const int axis = checkScatter(kScatterRules[g.chip()], self, dim, index, out);
  const FoothillReduce reduction = scatterReduction(reduce, self.dtype());

  const Value update = g.constant(value, self.dtype());
  scatterElements(g, self, axis, withAnAxis(index), update, reduction, NegativeIndices::kWrap, out);
}

void aclnnInplaceScatterValue(Graph& g, Output selfRef, int64_t dim, Input index, ScalarInput value, int64_t reduce) {
  aclnnScatterValue(g, selfRef, dim, index, value, reduce, selfRef);
}

void aclnnScatterAdd(Graph& g, Input self, int64_t dim, Input index, Input src, Output out) {
  aclnnScatter(g, self, dim, index, src, FOOTHILL_REDUCE_ADD, out);
}

}  // namespace foothill::ops
