// Keeping gradients of 16 bits in range.
#include <vector>

#include "math/axis.h"
#include "ops/common/members.h"

namespace foothill::ops {

extern constexpr Rules aclnnForeachNonFiniteCheckAndUnscaleRules{
    kExact,
    {rule::dtypes("scaledGrads", kSingleOrHalf), rule::sameDType("scaledGrads"),
     rule::dtypes("foundInf invScale", DTypeSet{DType::kF32}), rule::length("scaledGrads", 0, 256).on(kChips),
     rule::notEmpty("scaledGrads").on(kChips)}};
void aclnnForeachNonFiniteCheckAndUnscale(Graph& g, OutputList scaledGrads, Output foundInf, Input invScale) {
  const Value factor = loadNumber(g, invScale);
  const Value found = loadNumber(g, foundInf);
  std::vector<Value> finite{full(g, Shape{1}, 1, DType::kBool)};
  for (Output member : scaledGrads) {
    member.checkRank();
    const Value grad = g.loadWide(member);
    finite.push_back(flatten(amin(isFinite(grad), Axes::all(grad.rank()))));
    g.store(grad * factor, member);
  }
  storeMember(g, where(amin(concat(finite, 0), 0), found, 1), foundInf);
}

extern constexpr Rules aclnnAmpUpdateScaleRules{
    kExact,
    {rule::dtypes("currentScale foundInf", kSingleOrHalf),
     rule::dtypes("growthTracker updatedGrowthTracker", DTypeSet{DType::kI32}),
     rule::sameDType("currentScale updatedScale")}};
void aclnnAmpUpdateScale(Graph& g, Input currentScale, Input growthTracker, Input foundInf, double growthFactor,
                         double backoffFactor, int64_t growthInterval, Output updatedScale,
                         Output updatedGrowthTracker) {
  const Value scale = loadNumber(g, currentScale);
  const Value goodSteps = loadNumber(g, growthTracker, DType::kI64) + 1;
  const Value overflowed = notEqual(loadNumber(g, foundInf), 0);
  require::oneElement(updatedScale);
  require::oneElement(updatedGrowthTracker);

  const Value isDue = equal(goodSteps, growthInterval);
  const Value grown = wide(cast(scale * growthFactor, updatedScale.dtype()));
  g.store(where(overflowed, scale * backoffFactor, where(isDue & isFinite(grown), grown, scale)), updatedScale);
  g.store(where(overflowed | isDue, 0, goodSteps), updatedGrowthTracker);
}

}  // namespace foothill::ops
