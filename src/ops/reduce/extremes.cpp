#include "ops/common/reduction.h"

namespace foothill::ops {
namespace {

constexpr FoothillReduction kGreatest = FOOTHILL_REDUCTION_MAX;
constexpr FoothillReduction kLeast = FOOTHILL_REDUCTION_MIN;

void storeExtreme(Graph& g, FoothillReduction which, Input self, const Reduction& over, Output out) {
  require::dtypeIn(kCoreReals, self);
  require::sameDType(out, self);
  over.requireTerms();
  over.store(reduce(which, g.load(self), over.axes()), out);
}

void storeBothExtremes(Graph& g, Input self, const Reduction& over, Output minOut, Output maxOut) {
  storeExtreme(g, kLeast, self, over, minOut);
  storeExtreme(g, kGreatest, self, over, maxOut);
}

// Returns the values.
Value storePlaces(Graph& g, FoothillReduction which, Input self, const Reduction& over, Output indices) {
  require::dtypeIn(kIndices, indices);
  over.requireTerms();
  const Ranked found = argReduce(which, g.load(self), over.axis());
  over.store(found.indices, indices);
  return found.values;
}

void storeArgExtreme(Graph& g, FoothillReduction which, Input self, const Reduction& over, Output out) {
  constexpr DTypeSet kOn910B = kCoreReals - DTypeSet{DType::kBool};
  constexpr PerChip<DTypeSet> kTypes{kReals, kOn910B, kOn910B | DTypeSet{DType::kU16}};
  require::dtypeIn(kTypes[g.chip()], self);
  storePlaces(g, which, self, over, out);
}

void storeExtremeAndPlace(Graph& g, FoothillReduction which, Input self, const Reduction& over, Output out,
                          Output indices) {
  constexpr DTypeSet kOn910B = kSingleOrHalf | DTypeSet{DType::kI64, DType::kBool};
  constexpr PerChip<DTypeSet> kTypes{kCoreReals, kOn910B, kOn910B | DTypeSet{DType::kI32}};
  require::dtypeIn(kTypes[g.chip()], self);
  require::sameDType(out, self);
  over.store(storePlaces(g, which, self, over, indices), out);
}

}  // namespace

void aclnnAmax(Graph& g, Input self, IntArray dim, bool keepDim, Output out) {
  storeExtreme(g, kGreatest, self, Reduction(self, dim, keepDim), out);
}

void aclnnAmin(Graph& g, Input self, IntArray dim, bool keepDim, Output out) {
  storeExtreme(g, kLeast, self, Reduction(self, dim, keepDim), out);
}

void aclnnMax(Graph& g, Input self, Output out) { storeExtreme(g, kGreatest, self, Reduction(self), out); }

void aclnnMin(Graph& g, Input self, Output out) { storeExtreme(g, kLeast, self, Reduction(self), out); }

void aclnnMaxV2(Graph& g, Input self, IntArray dims, bool keepDims, bool noopWithEmptyDims, Output out) {
  storeExtreme(g, kGreatest, self, Reduction(self, dims, keepDims, noopWithEmptyDims), out);
}

void aclnnAminmax(Graph& g, Input self, IntArray dim, bool keepDim, Output minOut, Output maxOut) {
  storeBothExtremes(g, self, Reduction(self, dim, keepDim), minOut, maxOut);
}

void aclnnAminmaxAll(Graph& g, Input self, Output minOut, Output maxOut) {
  storeBothExtremes(g, self, Reduction(self), minOut, maxOut);
}

void aclnnAminmaxDim(Graph& g, Input self, int64_t dim, bool keepDim, Output minOut, Output maxOut) {
  storeBothExtremes(g, self, Reduction(self, dim, keepDim), minOut, maxOut);
}

void aclnnArgMax(Graph& g, Input self, int64_t dim, bool keepdim, Output out) {
  storeArgExtreme(g, kGreatest, self, Reduction(self, dim, keepdim), out);
}

void aclnnArgMin(Graph& g, Input self, int64_t dim, bool keepdim, Output out) {
  storeArgExtreme(g, kLeast, self, Reduction(self, dim, keepdim), out);
}

void aclnnMaxDim(Graph& g, Input self, int64_t dim, bool keepdim, Output out, Output indices) {
  storeExtremeAndPlace(g, kGreatest, self, Reduction(self, dim, keepdim), out, indices);
}

void aclnnMinDim(Graph& g, Input self, int64_t dim, bool keepdim, Output out, Output indices) {
  storeExtremeAndPlace(g, kLeast, self, Reduction(self, dim, keepdim), out, indices);
}

}  // namespace foothill::ops
