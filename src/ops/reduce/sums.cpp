#include "math/norms.h"
#include "ops/common/reduction.h"

namespace foothill::ops {
namespace {

// The terms are converted before they are combined.
Value termsAs(Graph& g, Input self, DType dtype, Output out) {
  require::dtypeIn(kCore, self, out);
  requireDTypeOfOutput(dtype, out);
  return g.load(self, dtype);
}

void storeMean(Graph& g, Input self, const Reduction& over, DType dtype, Output out) {
  constexpr DTypeSet kTypes = kCore - DTypeSet{DType::kBool};
  require::dtypeIn(onChipsOnly(kTypes, kCore)[g.chip()], self);
  require::dtypeIn(kTypes, out);
  if (!kTypes.contains(dtype)) require::refuseDType("dtype", dtype, kTypes);
  require::castable(dtype, out);
  const Value terms = g.load(self, dtype);
  over.store(cast(mean(isInteger(dtype) ? cast(terms, DType::kF64) : terms, over.axes()), dtype), out);
}

void storeTruth(Graph& g, FoothillReduction reduction, Input self, const Reduction& over, Output out) {
  require::dtypeIn(onChipsOnly(kCoreReals, kCore)[g.chip()], self);
  require::dtypeIn({DType::kBool, DType::kU8}, out);
  over.store(reduce(reduction, g.load(self, DType::kBool), over.axes()), out);
}

}  // namespace

void aclnnReduceSum(Graph& g, Input self, IntArray dims, bool keepDims, DType dtype, Output out) {
  const Reduction over(self, dims, keepDims);
  over.store(sum(termsAs(g, self, dtype, out), over.axes()), out);
}

void aclnnReduceNansum(Graph& g, Input self, IntArray dim, bool keepDim, DType dtype, Output out) {
  require::dtypeIn(kCoreReals, self, out);
  requireDTypeOfOutput(dtype, out);
  const Reduction over(self, dim, keepDim);
  const Value x = g.loadWide(self);
  over.store(sum(cast(isFloating(x.dtype()) ? where(isNaN(x), 0, x) : x, dtype), over.axes()), out);
}

void aclnnReduceLogSum(Graph& g, Input data, IntArray axes, bool keepDims, bool noopWithEmptyAxes, Output reduce) {
  constexpr PerChip<DTypeSet> kTypes{kFloats, {DType::kF16, DType::kF32}, kSingleOrHalf};
  require::dtypeIn(kTypes[g.chip()], data);
  require::sameDType(reduce, data);
  const Reduction over(data, axes, keepDims, noopWithEmptyAxes);
  const Value x = g.loadWide(data);
  over.store(noopWithEmptyAxes && axes.empty() ? x : log(sum(x, over.axes())), reduce);
}

void aclnnLogSumExp(Graph& g, Input self, IntArray dim, bool keepDim, Output out) {
  require::dtypeIn(kCoreReals, self);
  require::dtypeIn(kStatisticTypes[g.chip()], out);
  const Reduction over(self, dim, keepDim);
  over.store(logSumExp(g.load(self, widened(out.dtype())), over.axes()), out);
}

void aclnnMean(Graph& g, Input self, IntArray dim, bool keepDim, DType dtype, Output out) {
  storeMean(g, self, Reduction(self, dim, keepDim), dtype, out);
}

void aclnnMeanV2(Graph& g, Input self, IntArray dim, bool keepDim, bool noopWithEmptyAxes, Output out) {
  require::sameDType(out, self);
  storeMean(g, self, Reduction(self, dim, keepDim, noopWithEmptyAxes), self.dtype(), out);
}

void aclnnProd(Graph& g, Input self, DType dtype, Output out) {
  const Reduction over(self);
  over.store(reduce(FOOTHILL_REDUCTION_PRODUCT, termsAs(g, self, dtype, out), over.axes()), out);
}

void aclnnProdDim(Graph& g, Input self, int64_t dim, bool keepDim, DType dtype, Output out) {
  const Reduction over(self, dim, keepDim);
  over.store(reduce(FOOTHILL_REDUCTION_PRODUCT, termsAs(g, self, dtype, out), over.axes()), out);
}

void aclnnAll(Graph& g, Input self, IntArray dim, bool keepdim, Output out) {
  storeTruth(g, FOOTHILL_REDUCTION_MIN, self, Reduction(self, dim, keepdim), out);
}

void aclnnAny(Graph& g, Input self, IntArray dim, bool keepdim, Output out) {
  storeTruth(g, FOOTHILL_REDUCTION_MAX, self, Reduction(self, dim, keepdim), out);
}

void aclnnEqual(Graph& g, Input self, Input other, Output out) {
  require::dtypeIn(onChipsOnly(kReals, kNumbers)[g.chip()], self, other);
  require::dtypeIn({DType::kBool}, out);
  const DType common = require::promotable(self, other);
  const Reduction over(self);
  other.checkRank();
  if (self.shape() != other.shape()) return over.store(g.constant(0, DType::kBool), out);
  over.store(amin(equal(g.load(self, common), g.load(other, common)), over.axes()), out);
}

}  // namespace foothill::ops
