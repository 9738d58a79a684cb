#include <cmath>

#include "math/norms.h"
#include "ops/common/reduction.h"

namespace foothill::ops {
namespace {

constexpr Rules kSpread{kAccumulated,
                        {rule::dtypes("self @outputs", {.any = kFloats | kComplex, .chips = kSingleOrHalf})}};
constexpr Rules kSpreadAndMean{kAccumulated, {rule::like(kSpread), rule::castable("self meanOut")}};

enum class Spread { kVariance, kDeviation };

void storeSpread(Graph& g, Spread spread, Input self, const Reduction& over, int64_t correction, Output out,
                 OptionalOutput meanOut = {}) {
  const Moments found = moments(g.load(self), over.axes());
  const auto terms = static_cast<double>(termCount(self.shape(), over.axes()));
  const Value variance = found.variance * terms / std::fmax(terms - static_cast<double>(correction), 0);
  over.store(spread == Spread::kVariance ? variance : sqrt(variance), out);
  if (meanOut) over.store(found.mean, meanOut);
}

}  // namespace

extern constexpr Rules aclnnVarRules = kSpread;
void aclnnVar(Graph& g, Input self, OptionalIntArray dim, bool unbiased, bool keepdim, Output out) {
  storeSpread(g, Spread::kVariance, self, Reduction(self, dim, keepdim), unbiased ? 1 : 0, out);
}

extern constexpr Rules aclnnVarCorrectionRules = kSpread;
void aclnnVarCorrection(Graph& g, Input self, OptionalIntArray dim, int64_t correction, bool keepdim, Output out) {
  storeSpread(g, Spread::kVariance, self, Reduction(self, dim, keepdim), correction, out);
}

extern constexpr Rules aclnnVarMeanRules = kSpreadAndMean;
void aclnnVarMean(Graph& g, Input self, OptionalIntArray dim, int64_t correction, bool keepdim, Output varOut,
                  Output meanOut) {
  storeSpread(g, Spread::kVariance, self, Reduction(self, dim, keepdim), correction, varOut, meanOut);
}

extern constexpr Rules aclnnStdRules = kSpread;
void aclnnStd(Graph& g, Input self, OptionalIntArray dim, int64_t correction, bool keepdim, Output out) {
  storeSpread(g, Spread::kDeviation, self, Reduction(self, dim, keepdim), correction, out);
}

extern constexpr Rules aclnnStdMeanCorrectionRules = kSpreadAndMean;
void aclnnStdMeanCorrection(Graph& g, Input self, OptionalIntArray dim, int64_t correction, bool keepdim, Output stdOut,
                            Output meanOut) {
  storeSpread(g, Spread::kDeviation, self, Reduction(self, dim, keepdim), correction, stdOut, meanOut);
}

}  // namespace foothill::ops
