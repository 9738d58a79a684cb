#include "ops/common/definition.h"

namespace foothill::ops {

extern constexpr Rules aclnnSWhereRules{
    kExact, {rule::dtypes("condition", DTypeSet{DType::kBool, DType::kU8}), rule::dtypes("self other out", kNumbers)}};
void aclnnSWhere(Graph& g, Input condition, Input self, Input other, Output out) {
  const DType common = require::promotable(self, other);
  if (common == DType::kBool && !out.empty()) require::sameDType(out, self);
  require::broadcastsTo(out, condition, self, other);
  if (out.empty()) return;

  const Value chooses = g.load(condition, DType::kBool);
  g.store(g.elementwise(FOOTHILL_OP_SELECT, {chooses, g.load(self, common), g.load(other, common)}, common), out);
}

}  // namespace foothill::ops
