// Random places.
#include "math/axis.h"
#include "math/bisection.h"
#include "ops/random/seeds.h"

namespace foothill::ops {
namespace {

void drawPlaces(Graph& g, Input self, int64_t samples, bool replacement, const Seed& seed, Output out) {
  require::dtypeIn(kFloats, self);
  require::dtypeIn({DType::kI64}, out);
  require::rankIn(self, 1, 2);
  const int last = self.rank() - 1;
  if (self.shape()[last] == 0) refuse("self has shape {}, but needs a weight to draw from", self.shape());
  require::within("numsamples", samples, 1, replacement ? INT64_MAX : self.shape()[last]);
  require::shapeIs(out, spliced(self.shape(), last, Shape{samples}));

  if (!replacement) {
    // Each place waits for a time whose rate is its weight, and the earliest are drawn.
    const Value weights = g.loadWide(self);
    return g.store(topK(weights / exponential(seed, self.shape(), weights.dtype()), last, samples, true).indices, out);
  }
  const Value totals = scan(FOOTHILL_REDUCTION_SUM, g.load(self, DType::kF64), last);
  const Value whole = slice(totals, last, totals.extent(last) - 1, 1);
  const Value between = slice(totals, last, 0, totals.extent(last) - 1);
  g.store(placesAmong(between, uniform(seed, out.shape(), DType::kF64) * whole, AmongEquals::kLast), out);
}

}  // namespace

void aclnnMultinomial(Graph& g, Input self, int64_t numsamples, bool replacement, int64_t seed, int64_t offset,
                      Output out) {
  drawPlaces(g, self, numsamples, replacement, {g, seed, offset}, out);
}

void aclnnMultinomialTensor(Graph& g, Input self, int64_t numsamples, bool replacement, Input seed, Input base,
                            int64_t offset, Output out) {
  drawPlaces(g, self, numsamples, replacement, seedInMemory(g, seed, base, offset), out);
}

void aclnnRandperm(Graph& g, int64_t n, int64_t seed, int64_t offset, Output out) {
  require::dtypeIn(kCore - kComplex - DTypeSet{DType::kBool}, out);
  require::within("n", n, 0);
  require::shapeIs(out, Shape{n});
  g.store(sort(cast(randomWords({g, seed, offset}, out.shape()), DType::kI64), 0, false).indices, out);
}

}  // namespace foothill::ops
