#include "math/expert_groups.h"

#include "ir/layout.h"
#include "math/axis.h"
#include "math/indexed.h"
#include "math/pointwise.h"

namespace foothill {

Value withinBestGroups(Value merits, const ExpertGroups& groups, double fill) {
  if (groups.kept == groups.count) return merits;
  Graph& g = *merits.graph;
  const Value grouped = splitAxis(merits, 1, Shape{groups.count, merits.extent(1) / groups.count});
  const Value ofGroups =
      pick(groups.summed > 1 ? sum(wide(topK(grouped, 2, groups.summed, true).values), 2) : amax(grouped, 2), 2, 0);
  const Value kept =
      scatter(full(g, ofGroups.shape(), 0, DType::kBool), 1, topK(ofGroups, 1, groups.kept, true).indices,
              g.constant(1, DType::kBool), FOOTHILL_REDUCE_REPLACE);
  return flatten(where(unsqueeze(kept, 2), grouped, fill), 1, 2);
}

}  // namespace foothill
