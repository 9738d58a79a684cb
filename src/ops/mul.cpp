#include "ops/mul.h"

#include "ops/elementwise.h"

namespace foothill::ops {
namespace {

struct MulRules {
  bool needsCastableOut;
};
constexpr PerChip<MulRules> kMulRules{.any = {false}, .ascend910B = {true}, .ascend950 = {false}};
constexpr PerChip<MulRules> kMulsRules{.any = {false}, .ascend910B = {false}, .ascend950 = {true}};

void multiply(Graph& g, Input self, Input other, Output out, bool needsCastableOut) {
  check::dtypeIn(kCore, self, other, out);
  const DType common = check::promotable(self, other);
  if (needsCastableOut) check::castable(common, out);
  check::broadcastsTo(out, self, other);
  if (out.empty()) return;

  store(g, g.elementwise(FOOTHILL_OP_MUL, {load(g, self, common), load(g, other, common)}), out);
}

}  // namespace

void mul(Graph& g, Input self, Input other, Output out) {
  multiply(g, self, other, out, kMulRules[g.chip()].needsCastableOut);
}

void inplaceMul(Graph& g, Output selfRef, Input other) { multiply(g, selfRef, other, selfRef, true); }

void muls(Graph& g, Input self, ScalarInput other, Output out) {
  check::dtypeIn(kCore, self, out);
  const DType common = check::promotable(self, other);
  if (kMulsRules[g.chip()].needsCastableOut) check::castable(common, out);
  check::sameShape(out, self);
  if (out.empty()) return;

  // The scalar is never rounded to 16 bits. The product is, unless the scalar is an integer that does not fit them.
  const bool staysF32 = isHalf(common) && !isFloating(other.dtype()) && !fitsHalf(other, common);
  const Value x = staysF32 ? loadAsF32(g, self, out) : load(g, self, common);
  store(g, g.elementwise(FOOTHILL_OP_MUL, {x, g.constant(other, isHalf(common) ? DType::kF32 : common)}), out);
}

}  // namespace foothill::ops
