#include "ops/common/definition.h"

namespace foothill::ops {

void aclnnSWhere(Graph& g, Input condition, Input self, Input other, Output out) {
  require::dtypeIn({DType::kBool, DType::kU8}, condition);
  require::dtypeIn(kNumbers, self, other, out);
  const DType common = require::promotable(self, other);
  if (common == DType::kBool && !out.empty()) require::sameDType(out, self);
  require::broadcastsTo(out, condition, self, other);
  if (out.empty()) return;

  const Value chooses = g.load(condition, DType::kBool);
  g.store(g.elementwise(FOOTHILL_OP_SELECT, {chooses, g.load(self, common), g.load(other, common)}, common), out);
}

}  // namespace foothill::ops
