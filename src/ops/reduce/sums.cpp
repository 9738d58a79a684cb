#include "math/norms.h"
#include "ops/common/reduction.h"

namespace foothill::ops {
namespace {

constexpr ChipDTypes kRealTerms{.any = kCoreReals, .chips = kCoreReals - DTypeSet{DType::kF64}};
constexpr DTypeSet kAveraged = kCore - DTypeSet{DType::kBool};
constexpr Rules kConvertedTerms{kAccumulated, {rule::dtypes("self out", kCore), rule::sameDType("out dtype")}};
constexpr Rules kTruth{kExact,
                       {rule::dtypes("self", {.any = kCore, .chips = kCoreReals}),
                        rule::dtypes("out", DTypeSet{DType::kBool, DType::kU8})}};

void storeMean(Graph& g, Input self, const Reduction& over, DType dtype, Output out) {
  require::castable(dtype, out);
  const Value terms = g.load(self, dtype);
  over.store(cast(mean(isInteger(dtype) ? cast(terms, DType::kF64) : terms, over.axes()), dtype), out);
}

void storeTruth(Graph& g, FoothillReduction reduction, Input self, const Reduction& over, Output out) {
  over.store(reduce(reduction, g.load(self, DType::kBool), over.axes()), out);
}

}  // namespace

extern constexpr Rules aclnnReduceSumRules = kConvertedTerms;
void aclnnReduceSum(Graph& g, Input self, IntArray dims, bool keepDims, DType dtype, Output out) {
  const Reduction over(self, dims, keepDims);
  over.store(sum(g.load(self, dtype), over.axes()), out);
}

extern constexpr Rules aclnnReduceNansumRules{
    kAccumulated,
    {rule::dtypes("self out", kRealTerms), rule::dtypes("self out", kSingleOrHalf).on(k950),
     rule::sameDType("out dtype")}};
void aclnnReduceNansum(Graph& g, Input self, IntArray dim, bool keepDim, DType dtype, Output out) {
  const Reduction over(self, dim, keepDim);
  const Value x = g.loadWide(self);
  over.store(sum(cast(isFloating(x.dtype()) ? where(isNaN(x), 0, x) : x, dtype), over.axes()), out);
}

extern constexpr Rules aclnnReduceLogSumRules{
    kAccumulated,
    {rule::dtypes("data",
                  {.any = kFloats, .ascend910B = DTypeSet{DType::kF16, DType::kF32}, .ascend950 = kSingleOrHalf}),
     rule::sameDType("data reduce")}};
void aclnnReduceLogSum(Graph& g, Input data, IntArray axes, bool keepDims, bool noopWithEmptyAxes, Output reduce) {
  const Reduction over(data, axes, keepDims, noopWithEmptyAxes);
  const Value x = g.loadWide(data);
  over.store(noopWithEmptyAxes && axes.empty() ? x : log(sum(x, over.axes())), reduce);
}

extern constexpr Rules aclnnLogSumExpRules{kAccumulated,
                                           {rule::dtypes("self", kRealTerms), rule::dtypes("out", kStatisticTypes)}};
void aclnnLogSumExp(Graph& g, Input self, IntArray dim, bool keepDim, Output out) {
  const Reduction over(self, dim, keepDim);
  over.store(logSumExp(g.load(self, widened(out.dtype())), over.axes()), out);
}

extern constexpr Rules aclnnMeanRules{
    kAccumulated, {rule::dtypes("self", {.any = kCore, .chips = kAveraged}), rule::dtypes("dtype out", kAveraged)}};
void aclnnMean(Graph& g, Input self, IntArray dim, bool keepDim, DType dtype, Output out) {
  storeMean(g, self, Reduction(self, dim, keepDim), dtype, out);
}

extern constexpr Rules aclnnMeanV2Rules{kAccumulated, {rule::dtypes("self", kAveraged), rule::sameDType("self out")}};
void aclnnMeanV2(Graph& g, Input self, IntArray dim, bool keepDim, bool noopWithEmptyAxes, Output out) {
  storeMean(g, self, Reduction(self, dim, keepDim, noopWithEmptyAxes), self.dtype(), out);
}

extern constexpr Rules aclnnProdRules = kConvertedTerms;
void aclnnProd(Graph& g, Input self, DType dtype, Output out) {
  const Reduction over(self);
  over.store(reduce(FOOTHILL_REDUCTION_PRODUCT, g.load(self, dtype), over.axes()), out);
}

extern constexpr Rules aclnnProdDimRules = kConvertedTerms;
void aclnnProdDim(Graph& g, Input self, int64_t dim, bool keepDim, DType dtype, Output out) {
  const Reduction over(self, dim, keepDim);
  over.store(reduce(FOOTHILL_REDUCTION_PRODUCT, g.load(self, dtype), over.axes()), out);
}

extern constexpr Rules aclnnAllRules = kTruth;
void aclnnAll(Graph& g, Input self, IntArray dim, bool keepdim, Output out) {
  storeTruth(g, FOOTHILL_REDUCTION_MIN, self, Reduction(self, dim, keepdim), out);
}

extern constexpr Rules aclnnAnyRules = kTruth;
void aclnnAny(Graph& g, Input self, IntArray dim, bool keepdim, Output out) {
  storeTruth(g, FOOTHILL_REDUCTION_MAX, self, Reduction(self, dim, keepdim), out);
}

extern constexpr Rules aclnnEqualRules{
    kExact,
    {rule::dtypes("self other", {.any = kNumbers, .chips = kReals}), rule::dtypes("out", DTypeSet{DType::kBool})}};
void aclnnEqual(Graph& g, Input self, Input other, Output out) {
  const DType common = require::promotable(self, other);
  const Reduction over(self);
  other.checkRank();
  if (self.shape() != other.shape()) return over.store(g.constant(0, DType::kBool), out);
  over.store(amin(equal(g.load(self, common), g.load(other, common)), over.axes()), out);
}

}  // namespace foothill::ops
