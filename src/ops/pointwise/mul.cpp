#include "ops/pointwise/halves.h"

namespace foothill::ops {
namespace {

struct MulRules {
  bool needsCastableOut;
};
constexpr PerChip<MulRules> kMulRules{.any = {false}, .ascend910B = {true}, .ascend950 = {false}};
constexpr PerChip<MulRules> kMulsRules{.any = {false}, .ascend910B = {false}, .ascend950 = {true}};

void multiply(Graph& g, Input self, Input other, Output out, bool needsCastableOut) {
  require::dtypeIn(kCore, self, other, out);
  const DType common = require::promotable(self, other);
  if (needsCastableOut) require::castable(common, out);
  require::broadcastsTo(out, self, other);
  if (out.empty()) return;

  g.store(g.elementwise(FOOTHILL_OP_MUL, {g.load(self, common), g.load(other, common)}, common), out);
}

}  // namespace

void aclnnMul(Graph& g, Input self, Input other, Output out) {
  multiply(g, self, other, out, kMulRules[g.chip()].needsCastableOut);
}

void aclnnInplaceMul(Graph& g, Output selfRef, Input other) { multiply(g, selfRef, other, selfRef, true); }

void aclnnMuls(Graph& g, Input self, ScalarInput other, Output out) {
  require::dtypeIn(kCore, self, out);
  const DType common = require::promotable(self, other);
  if (kMulsRules[g.chip()].needsCastableOut) require::castable(common, out);
  require::sameShape(out, self);
  if (out.empty()) return;

  // The scalar is never rounded to 16 bits. The product is, unless the scalar is an integer that does not fit them.
  const bool staysF32 = isHalf(common) && !isFloating(other.dtype()) && !fitsHalf(other, common);
  const Value x = staysF32 ? loadAsF32(g, self, out) : g.load(self, common);
  g.store(x * other, out);
}

void aclnnInplaceMuls(Graph& g, Output selfRef, ScalarInput other) { aclnnMuls(g, selfRef, other, selfRef); }

}  // namespace foothill::ops
