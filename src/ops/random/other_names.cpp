// The names that clients give their own copies of these operators.
#include "ops/common/definition.h"

namespace foothill::ops {

extern const Rules aclnnApplyTopKTopPRules;
void aclnnApplyTopKTopP(Graph& g, Input logits, OptionalInput p, OptionalInput k, Output out);

extern constexpr Rules aclnnApplyTopKTopPCustomRules{kExact, {rule::like(aclnnApplyTopKTopPRules)}};
void aclnnApplyTopKTopPCustom(Graph& g, Input logits, OptionalInput p, OptionalInput k, Output out) {
  aclnnApplyTopKTopP(g, logits, p, k, out);
}

}  // namespace foothill::ops
