#include "ops/common/half_steps.h"
#include "ops/pointwise/halves.h"

namespace foothill::ops {

extern constexpr Rules aclnnMulRules{
    kExact, {rule::dtypes("self other out", kCore), rule::castable("self other out").on(k910B)}};
void aclnnMul(Graph& g, Input self, Input other, Output out) {
  const DType common = require::promotable(self, other);
  require::broadcastsTo(out, self, other);
  if (out.empty()) return;

  g.store(g.elementwise(FOOTHILL_OP_MUL, {g.load(self, common), g.load(other, common)}, common), out);
}

extern constexpr Rules aclnnInplaceMulRules{
    kExact, {rule::dtypes("selfRef other", kCore), rule::castable("selfRef other selfRef")}};
void aclnnInplaceMul(Graph& g, Output selfRef, Input other) { aclnnMul(g, selfRef, other, selfRef); }

extern constexpr Rules aclnnMulsRules{kExact,
                                      {rule::dtypes("self out", kCore), rule::castable("self other out").on(k950)}};
void aclnnMuls(Graph& g, Input self, ScalarInput other, Output out) {
  const DType common = require::promotable(self, other);
  require::sameShape(out, self);
  if (out.empty()) return;

  if (roundsEachStep(g, common)) return g.store(g.load(self, common) * g.constant(other, common), out);

  // Elsewhere the scalar is never rounded to 16 bits. The product is, unless the scalar is an integer that does not fit
  // them.
  const bool staysF32 = isHalf(common) && !isFloating(other.dtype()) && !fitsHalf(other, common);
  const Value x = staysF32 ? loadAsF32(g, self, out) : g.load(self, common);
  g.store(x * other, out);
}

void aclnnInplaceMuls(Graph& g, Output selfRef, ScalarInput other) { aclnnMuls(g, selfRef, other, selfRef); }

}  // namespace foothill::ops
