// Keeping gradients of 16 bits in range.
#include <vector>

#include "math/axis.h"
#include "ops/common/members.h"

namespace foothill::ops {

void aclnnForeachNonFiniteCheckAndUnscale(Graph& g, OutputList scaledGrads, Output foundInf, Input invScale) {
  requireAlike(kSingleOrHalf, {&scaledGrads});
  const Value factor = loadNumber(g, invScale, {DType::kF32});
  const Value found = loadNumber(g, foundInf, {DType::kF32});
  std::vector<Value> finite{full(g, Shape{1}, 1, DType::kBool)};
  for (Output member : scaledGrads) {
    const Value grad = g.loadWide(member);
    finite.push_back(flatten(amin(isFinite(grad), Axes::all(grad.rank()))));
    g.store(grad * factor, member);
  }
  storeMember(g, where(amin(concat(finite, 0), 0), found, 1), foundInf);
}

void aclnnAmpUpdateScale(Graph& g, Input currentScale, Input growthTracker, Input foundInf, double growthFactor,
                         double backoffFactor, int64_t growthInterval, Output updatedScale,
                         Output updatedGrowthTracker) {
  const Value scale = loadNumber(g, currentScale);
  const Value goodSteps = loadNumber(g, growthTracker, {DType::kI32}, DType::kI64) + 1;
  const Value overflowed = notEqual(loadNumber(g, foundInf), 0);
  require::sameDType(updatedScale, currentScale);
  require::sameDType(updatedGrowthTracker, growthTracker);
  require::oneElement(updatedScale);
  require::oneElement(updatedGrowthTracker);

  const Value isDue = equal(goodSteps, growthInterval);
  const Value grown = wide(cast(scale * growthFactor, updatedScale.dtype()));
  g.store(where(overflowed, scale * backoffFactor, where(isDue & isFinite(grown), grown, scale)), updatedScale);
  g.store(where(overflowed | isDue, 0, goodSteps), updatedGrowthTracker);
}

}  // namespace foothill::ops
