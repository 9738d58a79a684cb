#include "ops/common/reduction.h"

namespace foothill::ops {
namespace {

constexpr Rules kExtreme{kExact, {rule::dtypes("self", kCoreReals), rule::sameDType("self @outputs")}};

constexpr DTypeSet kPlacedOn910B = kCoreReals - DTypeSet{DType::kBool};
constexpr Rules kPlaceOfExtreme{
    kExact,
    {rule::dtypes("self",
                  {.any = kReals, .ascend910B = kPlacedOn910B, .ascend950 = kPlacedOn910B | DTypeSet{DType::kU16}}),
     rule::dtypes("out", kIndices)}};

constexpr DTypeSet kPairedOn910B = kSingleOrHalf | DTypeSet{DType::kI64, DType::kBool};
constexpr Rules kExtremeAndPlace{
    kExact,
    {rule::dtypes("self",
                  {.any = kCoreReals, .ascend910B = kPairedOn910B, .ascend950 = kPairedOn910B | DTypeSet{DType::kI32}}),
     rule::sameDType("self out"), rule::dtypes("indices", kIndices)}};

constexpr FoothillReduction kGreatest = FOOTHILL_REDUCTION_MAX;
constexpr FoothillReduction kLeast = FOOTHILL_REDUCTION_MIN;

void storeExtreme(Graph& g, FoothillReduction which, Input self, const Reduction& over, Output out) {
  over.requireTerms();
  over.store(reduce(which, g.load(self), over.axes()), out);
}

void storeBothExtremes(Graph& g, Input self, const Reduction& over, Output minOut, Output maxOut) {
  storeExtreme(g, kLeast, self, over, minOut);
  storeExtreme(g, kGreatest, self, over, maxOut);
}

// Returns the values.
Value storePlaces(Graph& g, FoothillReduction which, Input self, const Reduction& over, Output indices) {
  over.requireTerms();
  const Ranked found = argReduce(which, g.load(self), over.axis());
  over.store(found.indices, indices);
  return found.values;
}

void storeExtremeAndPlace(Graph& g, FoothillReduction which, Input self, const Reduction& over, Output out,
                          Output indices) {
  over.store(storePlaces(g, which, self, over, indices), out);
}

}  // namespace

extern constexpr Rules aclnnAmaxRules = kExtreme;
void aclnnAmax(Graph& g, Input self, IntArray dim, bool keepDim, Output out) {
  storeExtreme(g, kGreatest, self, Reduction(self, dim, keepDim), out);
}

extern constexpr Rules aclnnAminRules = kExtreme;
void aclnnAmin(Graph& g, Input self, IntArray dim, bool keepDim, Output out) {
  storeExtreme(g, kLeast, self, Reduction(self, dim, keepDim), out);
}

extern constexpr Rules aclnnMaxRules = kExtreme;
void aclnnMax(Graph& g, Input self, Output out) { storeExtreme(g, kGreatest, self, Reduction(self), out); }

extern constexpr Rules aclnnMinRules = kExtreme;
void aclnnMin(Graph& g, Input self, Output out) { storeExtreme(g, kLeast, self, Reduction(self), out); }

extern constexpr Rules aclnnMaxV2Rules = kExtreme;
void aclnnMaxV2(Graph& g, Input self, IntArray dims, bool keepDims, bool noopWithEmptyDims, Output out) {
  storeExtreme(g, kGreatest, self, Reduction(self, dims, keepDims, noopWithEmptyDims), out);
}

extern constexpr Rules aclnnAminmaxRules = kExtreme;
void aclnnAminmax(Graph& g, Input self, IntArray dim, bool keepDim, Output minOut, Output maxOut) {
  storeBothExtremes(g, self, Reduction(self, dim, keepDim), minOut, maxOut);
}

extern constexpr Rules aclnnAminmaxAllRules = kExtreme;
void aclnnAminmaxAll(Graph& g, Input self, Output minOut, Output maxOut) {
  storeBothExtremes(g, self, Reduction(self), minOut, maxOut);
}

extern constexpr Rules aclnnAminmaxDimRules = kExtreme;
void aclnnAminmaxDim(Graph& g, Input self, int64_t dim, bool keepDim, Output minOut, Output maxOut) {
  storeBothExtremes(g, self, Reduction(self, dim, keepDim), minOut, maxOut);
}

extern constexpr Rules aclnnArgMaxRules = kPlaceOfExtreme;
void aclnnArgMax(Graph& g, Input self, int64_t dim, bool keepdim, Output out) {
  storePlaces(g, kGreatest, self, Reduction(self, dim, keepdim), out);
}

extern constexpr Rules aclnnArgMinRules = kPlaceOfExtreme;
void aclnnArgMin(Graph& g, Input self, int64_t dim, bool keepdim, Output out) {
  storePlaces(g, kLeast, self, Reduction(self, dim, keepdim), out);
}

extern constexpr Rules aclnnMaxDimRules = kExtremeAndPlace;
void aclnnMaxDim(Graph& g, Input self, int64_t dim, bool keepdim, Output out, Output indices) {
  storeExtremeAndPlace(g, kGreatest, self, Reduction(self, dim, keepdim), out, indices);
}

extern constexpr Rules aclnnMinDimRules = kExtremeAndPlace;
void aclnnMinDim(Graph& g, Input self, int64_t dim, bool keepdim, Output out, Output indices) {
  storeExtremeAndPlace(g, kLeast, self, Reduction(self, dim, keepdim), out, indices);
}

}  // namespace foothill::ops
