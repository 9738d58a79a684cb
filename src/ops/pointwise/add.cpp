#include "ops/pointwise/halves.h"

namespace foothill::ops {
namespace {

// The scalars that a complex self takes. Any other self takes all.
constexpr PerChip<DTypeSet> kAddendsOfComplex{.any = kNumbers, .ascend910B = kCore, .ascend950 = kNumbers};

void checkAlphaAndOut(DType common, ScalarInput alpha, Output out) {
  if (!canCast(alpha.dtype(), common) && !(common == DType::kBool && isInteger(alpha.dtype()))) {
    refuse("alpha has dtype {}, but must be castable to {}, which the operands promote to", alpha.dtype(), common);
  }
  require::dtypeIn(kNumbers, out);
  require::castable(common, out);
}

// `op` is Add or Sub. A complex b is multiplied even by an alpha of 1, which shows in infinities.
Value scaledSum(FoothillOp op, Value a, Value b, ScalarInput alpha) {
  const DType dtype = a.dtype();
  if (alpha.real() == 1 && !isComplex(dtype)) return pointwise(op, {a, b});
  if (kSingleOrHalf.contains(dtype)) {
    const double factor = alpha.to(DType::kF32).real();
    return pointwise(FOOTHILL_OP_AXPY, {a, b, op == FOOTHILL_OP_SUB ? -factor : factor});
  }
  return pointwise(op, {a, b * alpha});
}

void sumOfTensors(Graph& g, FoothillOp op, Input self, Input other, ScalarInput alpha, Output out) {
  require::dtypeIn(kCore, self, other);
  const DType common = require::promotable(self, other);
  checkAlphaAndOut(common, alpha, out);
  require::broadcastsTo(out, self, other);
  if (out.empty()) return;

  const Value a = g.load(self, common);
  g.store(scaledSum(op, a, g.load(other, common), alpha), out);
}

void sumWithScalar(Graph& g, FoothillOp op, Input self, ScalarInput other, ScalarInput alpha, Output out) {
  require::dtypeIn(kCore, self);
  if (isComplex(self.dtype())) require::dtypeIn(kAddendsOfComplex[g.chip()], other);
  const DType common = require::promotable(self, other);
  checkAlphaAndOut(common, alpha, out);
  require::sameShape(out, self);
  if (out.empty()) return;

  const bool widens = isHalf(common) && !(fitsHalf(other, common) && fitsHalf(alpha, common));
  const Value a = widens ? loadAsF32(g, self, out) : g.load(self, common);
  g.store(scaledSum(op, a, g.constant(other, widens ? DType::kF32 : common), alpha), out);
}

}  // namespace

void aclnnAdd(Graph& g, Input self, Input other, ScalarInput alpha, Output out) {
  sumOfTensors(g, FOOTHILL_OP_ADD, self, other, alpha, out);
}

void aclnnInplaceAdd(Graph& g, Output selfRef, Input other, ScalarInput alpha) {
  aclnnAdd(g, selfRef, other, alpha, selfRef);
}

void aclnnAdds(Graph& g, Input self, ScalarInput other, ScalarInput alpha, Output out) {
  sumWithScalar(g, FOOTHILL_OP_ADD, self, other, alpha, out);
}

void aclnnInplaceAdds(Graph& g, Output selfRef, ScalarInput other, ScalarInput alpha) {
  aclnnAdds(g, selfRef, other, alpha, selfRef);
}

void aclnnSub(Graph& g, Input self, Input other, ScalarInput alpha, Output out) {
  sumOfTensors(g, FOOTHILL_OP_SUB, self, other, alpha, out);
}

void aclnnInplaceSub(Graph& g, Output selfRef, Input other, ScalarInput alpha) {
  aclnnSub(g, selfRef, other, alpha, selfRef);
}

void aclnnSubs(Graph& g, Input self, ScalarInput other, ScalarInput alpha, Output out) {
  sumWithScalar(g, FOOTHILL_OP_SUB, self, other, alpha, out);
}

void aclnnInplaceSubs(Graph& g, Output selfRef, ScalarInput other, ScalarInput alpha) {
  aclnnSubs(g, selfRef, other, alpha, selfRef);
}

}  // namespace foothill::ops
