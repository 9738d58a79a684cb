#include "ops/collective/calls.h"

namespace foothill::ops {

extern constexpr Rules aclnnDistributeBarrierRules{
    kExact, {rule::dtypes("xRef", kNumbers | kFloat8), rule::absent("timeOut elasticInfo")}};
extern constexpr Rules aclnnDistributeBarrierV2Rules = aclnnDistributeBarrierRules;

void aclnnDistributeBarrier(Graph& /*g*/, const RankBarrier& call) {
  requireOfGroup("worldSize", call.worldSize, call.group.size(), call.group);
  call.group.barrier();
}
void aclnnDistributeBarrierV2(Graph& g, const RankBarrier& call) { aclnnDistributeBarrier(g, call); }

}  // namespace foothill::ops
