// Random places.
#include "math/axis.h"
#include "math/bisection.h"
#include "math/checks.h"
#include "ops/random/ranges.h"
#include "ops/random/seeds.h"

namespace foothill::ops {
namespace {

constexpr Rules kDrawnPlaces{
    kFunction,
    {rule::dtypes("self", kFloats), rule::dtypes("out", DTypeSet{DType::kI64}), kSeedTensors, rule::ranks("self", 1, 2),
     rule::extent("self", -1, 1, kNoLimit), rule::range("numsamples", 1), kAlignedOffset.on(k950)}};

// Each row over its greatest, so that no sum or quotient of them leaves the range of `dtype`.
Value loadWeights(Graph& g, Input self, DType dtype) {
  const Value given = g.loadWide(self);
  const Value greatest = checked(amax(given, -1), (given >= 0) & (given < HUGE_VAL), FOOTHILL_REQUIREMENT_WEIGHT);
  return cast(given, dtype) / cast(checked(greatest, greatest > 0, FOOTHILL_REQUIREMENT_SOME_WEIGHT), dtype);
}

void drawPlaces(Graph& g, Input self, int64_t samples, bool replacement, const Seed& seed, Output out) {
  const int last = self.rank() - 1;
  if (!replacement) require::within("numsamples", samples, 1, self.shape()[last]);
  require::shapeIs(out, spliced(self.shape(), last, Shape{samples}));

  if (!replacement) {
    // Each place waits for a time whose rate is its weight, and the earliest are drawn.
    const Value weights = loadWeights(g, self, widened(self.dtype()));
    return g.store(topK(weights / exponential(seed, self.shape(), weights.dtype()), last, samples, true).indices, out);
  }
  const Value totals = scan(FOOTHILL_REDUCTION_SUM, loadWeights(g, self, DType::kF64), last);
  const Value whole = slice(totals, last, totals.extent(last) - 1, 1);
  const Value places = placesAmong(totals, uniform(seed, out.shape(), DType::kF64) * whole, AmongEquals::kLast);
  g.store(minimum(places, totals.extent(last) - 1), out);
}

}  // namespace

extern constexpr Rules aclnnMultinomialRules = kDrawnPlaces;
void aclnnMultinomial(Graph& g, Input self, int64_t numsamples, bool replacement, int64_t seed, int64_t offset,
                      Output out) {
  drawPlaces(g, self, numsamples, replacement, {g, seed, offset}, out);
}

extern constexpr Rules aclnnMultinomialTensorRules = kDrawnPlaces;
void aclnnMultinomialTensor(Graph& g, Input self, int64_t numsamples, bool replacement, Input seed, Input base,
                            int64_t offset, Output out) {
  drawPlaces(g, self, numsamples, replacement, seedInMemory(g, seed, base, offset), out);
}

extern constexpr Rules aclnnRandpermRules{
    kExact, {rule::dtypes("out", kFillable - DTypeSet{DType::kBool}), rule::range("n", 0)}};
void aclnnRandperm(Graph& g, int64_t n, int64_t seed, int64_t offset, Output out) {
  if (n - 1 > wholeNumbersOf(out.dtype()).most) {
    refuse("n is {}, but out has dtype {}, which holds every whole number only up to {}", n, out.dtype(),
           wholeNumbersOf(out.dtype()).most);
  }
  require::shapeIs(out, Shape{n});
  g.store(permutation({g, seed, offset}, n), out);
}

}  // namespace foothill::ops
