#include "ops/mul.h"

#include "ops/check.h"

namespace foothill::ops {
namespace {

struct MulRules {
  bool needsCastableOut;
};
constexpr PerChip<MulRules> kMulRules{.any = {false}, .ascend910B = {true}, .ascend950 = {false}};

void multiply(Graph& g, Input self, Input other, Output out, bool needsCastableOut) {
  check::dtypeIn(kCore, self, other, out);
  const DType common = check::promotable(self, other);
  if (needsCastableOut) check::castable(common, out);
  check::broadcastsTo(out, self, other);
  if (out.empty()) return;

  const Value a = g.cast(g.contiguous(self), common);
  const Value b = g.cast(g.contiguous(other), common);
  g.viewCopy(g.cast(g.elementwise(FOOTHILL_OP_MUL, {a, b}), out.dtype()), out);
}

}  // namespace

void mul(Graph& g, Input self, Input other, Output out) {
  multiply(g, self, other, out, kMulRules[g.chip()].needsCastableOut);
}

void inplaceMul(Graph& g, Output selfRef, Input other) { multiply(g, selfRef, other, selfRef, true); }

}  // namespace foothill::ops
