#include "ops/common/definition.h"
#include "ops/common/indexing.h"

namespace foothill::ops {
namespace {

constexpr Rules kScattering{
    kExact,
    {rule::dtypes("self", kCore), rule::sameDType("self src out"), rule::dtypes("index", kIndices).unlessEmpty()}};

// A 910B does not let rank 0 meet rank 1.
void checkScatterRank(Chip chip, Input operand, Input self) {
  require::sameRank(operand, self);
  if (chip == Chip::k910B) require::equalRank(operand, self);
}

// Checks all that does not depend on where the updates come from, and returns the axis.
int checkScatter(Chip chip, Input self, int64_t dim, Input index, Output out) {
  checkScatterRank(chip, index, self);
  const bool outHoldsLoneElement =
      (out.rank() == 0 && self.count() == 1) || (self.rank() == 0 && out.shape() == Shape{1} && chip == Chip::kAny);
  if (!outHoldsLoneElement) require::sameShape(out, self);
  const int axis = require::axisOf(self, "dim", dim);
  require::fitsWithin(index, self, axis);
  return axis;
}

FoothillReduce scatterReduction(int64_t reduce, Input self) {
  if (reduce < FOOTHILL_REDUCE_REPLACE || reduce > FOOTHILL_REDUCE_MEAN) {
    refuse("reduce is {}, but must be 0 (replace), 1 (add), 2 (multiply), 3 (maximum), 4 (minimum) or 5 (mean)",
           reduce);
  }
  const bool truths = self.dtype() == DType::kBool, floats = isFloating(self.dtype());
  const int last = isComplex(self.dtype()) ? FOOTHILL_REDUCE_MUL : truths ? FOOTHILL_REDUCE_MIN : FOOTHILL_REDUCE_MEAN;
  if (reduce > last)
    refuse("reduce is {}, but must be at most {}, since {} has dtype {}", reduce, last, self.name(), self.dtype());
  // Of truths, the greatest is their sum and the least their product.
  if (reduce == FOOTHILL_REDUCE_MAX && (truths || floats))
    return truths ? FOOTHILL_REDUCE_ADD : FOOTHILL_REDUCE_MAX_OR_NAN;
  if (reduce == FOOTHILL_REDUCE_MIN && (truths || floats))
    return truths ? FOOTHILL_REDUCE_MUL : FOOTHILL_REDUCE_MIN_OR_NAN;
  return static_cast<FoothillReduce>(reduce);
}

// With an empty index, no other parameter is examined.
void scatterNothing(Graph& g, Input self, Output out) {
  if (self.count() != 1 || out.count() != 1) require::sameShape(out, self);
  copyThrough(g, self, out);
}

// Checks a scatter from a tensor, whose index is not empty, and returns the axis.
int checkScatterFrom(Graph& g, Input self, int64_t dim, Input index, Input src, Output out) {
  const int axis = checkScatter(g.chip(), self, dim, index, out);
  checkScatterRank(g.chip(), src, self);
  require::fitsWithin(index, src, require::kNoAxis);
  return axis;
}

// Each element that is named starts as a value that leaves the reduction of its updates as it is.
Value reducedWithoutSelf(Value self, int axis, Value index, Value updates, FoothillReduce reduce) {
  Graph& g = *self.graph;
  const auto into = [&](Value x, Value values, FoothillReduce how) {
    return scatter(x, axis, index, values, how, NegativeIndices::kWrap);
  };
  const auto restarted = [&](Value x, double start) {
    return into(x, g.constant(start, x.dtype()), FOOTHILL_REDUCE_REPLACE);
  };
  if (reduce == FOOTHILL_REDUCE_ADD || reduce == FOOTHILL_REDUCE_MUL) {
    return into(restarted(self, reduce == FOOTHILL_REDUCE_MUL ? 1 : 0), updates, reduce);
  }
  if (reduce != FOOTHILL_REDUCE_MEAN) return into(into(self, updates, FOOTHILL_REDUCE_REPLACE), updates, reduce);

  const Value sums = into(restarted(wide(self), 0), wide(updates), FOOTHILL_REDUCE_ADD);
  const Value counts = into(full(g, self.shape(), 0, DType::kI64), g.constant(1, DType::kI64), FOOTHILL_REDUCE_ADD);
  const Value divisors = maximum(counts, 1);
  return isInteger(self.dtype()) ? floorDivide(cast(sums, DType::kI64), divisors) : sums / cast(divisors, sums.dtype());
}

}  // namespace

extern constexpr Rules aclnnScatterRules = kScattering;
void aclnnScatter(Graph& g, Input self, int64_t dim, Input index, Input src, int64_t reduce, Output out) {
  if (index.empty()) return scatterNothing(g, self, out);
  const int axis = checkScatterFrom(g, self, dim, index, src, out);
  const FoothillReduce reduction = scatterReduction(reduce, self);

  const Value places = atLeastRank1(elementsOf(g, index));
  const Value updates = cropped(atLeastRank1(elementsOf(g, src)), places.shape());
  scatterElements(g, self, axis, places, updates, reduction, NegativeIndices::kWrap, out);
}

void aclnnInplaceScatter(Graph& g, Output selfRef, int64_t dim, Input index, Input src, int64_t reduce) {
  aclnnScatter(g, selfRef, dim, index, src, reduce, selfRef);
}

extern constexpr Rules aclnnScatterValueRules = kScattering;
void aclnnScatterValue(Graph& g, Input self, int64_t dim, Input index, ScalarInput value, int64_t reduce, Output out) {
  require::realUnlessComplex(value, self);
  if (index.empty()) return scatterNothing(g, self, out);
  const int axis = checkScatter(g.chip(), self, dim, index, out);
  const FoothillReduce reduction = scatterReduction(reduce, self);

  const Value update = g.constant(value, self.dtype());
  scatterElements(g, self, axis, atLeastRank1(elementsOf(g, index)), update, reduction, NegativeIndices::kWrap, out);
}

void aclnnInplaceScatterValue(Graph& g, Output selfRef, int64_t dim, Input index, ScalarInput value, int64_t reduce) {
  aclnnScatterValue(g, selfRef, dim, index, value, reduce, selfRef);
}

extern constexpr Rules aclnnScatterAddRules = kScattering;
void aclnnScatterAdd(Graph& g, Input self, int64_t dim, Input index, Input src, Output out) {
  aclnnScatter(g, self, dim, index, src, FOOTHILL_REDUCE_ADD, out);
}

extern constexpr Rules aclnnScatterReduceRules{
    kExact,
    {rule::dtypes("self", {.any = kCore, .ascend910B = {DType::kF32}}), rule::sameDType("self src out"),
     rule::dtypes("index", kIndices).unlessEmpty(), rule::range("reduce", 0, 5),
     rule::oneOf("reduce includeSelf", {1}).on(k910B)}};
void aclnnScatterReduce(Graph& g, Input self, int64_t dim, Input index, Input src, int64_t reduce, bool includeSelf,
                        Output out) {
  const FoothillReduce reduction = scatterReduction(reduce, self);
  if (includeSelf || index.empty()) return aclnnScatter(g, self, dim, index, src, reduce, out);

  const int axis = checkScatterFrom(g, self, dim, index, src, out);
  const Value x = atLeastRank1(g.load(self)), places = atLeastRank1(elementsOf(g, index));
  const Value updates = cropped(atLeastRank1(elementsOf(g, src)), places.shape());
  g.store(reducedWithoutSelf(x, axis, places, updates, reduction), reshape(g.target(out), x.shape()));
}

void aclnnInplaceScatterReduce(Graph& g, Output selfRef, int64_t dim, Input index, Input src, int64_t reduce,
                               bool includeSelf) {
  aclnnScatterReduce(g, selfRef, dim, index, src, reduce, includeSelf, selfRef);
}

}  // namespace foothill::ops
