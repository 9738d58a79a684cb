#include "ops/common/definition.h"

namespace foothill::ops {

extern constexpr Rules aclnnLerpRules{kExact,
                                      {rule::dtypes("self", kSingleOrHalf), rule::sameDType("self end weight out")}};
void aclnnLerp(Graph& g, Input self, Input end, Input weight, Output out) {
  require::broadcastsTo(out, self, end, weight);
  if (out.empty()) return;

  g.store(pointwise(FOOTHILL_OP_LERP, {g.contiguous(self), g.contiguous(end), g.contiguous(weight)}), out);
}

void aclnnInplaceLerp(Graph& g, Output selfRef, Input end, Input weight) {
  aclnnLerp(g, selfRef, end, weight, selfRef);
}

extern constexpr Rules aclnnLerpsRules{kExact,
                                       {rule::dtypes("self", kSingleOrHalf), rule::sameDType("self end"),
                                        rule::dtypes("weight", kReals), rule::dtypes("out", kFloats)}};
void aclnnLerps(Graph& g, Input self, Input end, ScalarInput weight, Output out) {
  require::broadcastsTo(out, self, end);
  if (out.empty()) return;

  g.store(pointwise(FOOTHILL_OP_LERP, {g.contiguous(self), g.contiguous(end), weight}), out);
}

void aclnnInplaceLerps(Graph& g, Output selfRef, Input end, ScalarInput weight) {
  aclnnLerps(g, selfRef, end, weight, selfRef);
}

}  // namespace foothill::ops
