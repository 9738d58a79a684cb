#include "ops/pointwise/halves.h"
#include "ops/pointwise/operands.h"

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

void sumOfTensors(Graph& g, FoothillOp op, Input self, Input other, ScalarInput alpha, Output out,
                  bool rectifies = false) {
  require::dtypeIn(kCore, self, other);
  const DType common = require::promotable(self, other);
  checkAlphaAndOut(common, alpha, out);
  require::broadcastsTo(out, self, other);
  if (out.empty()) return;

  const Value a = g.load(self, common);
  const Value total = scaledSum(op, a, g.load(other, common), alpha);
  g.store(rectifies ? relu(total) : total, out);
}

void sumFromScalar(Graph& g, FoothillOp op, ScalarInput first, Input second, ScalarInput alpha, Output out) {
  const auto [a, b] = wideOperands(g, takes(kCore), first, second, out);
  checkAlphaAndOut(b.dtype(), alpha, out);
  g.store(scaledSum(op, a, b, alpha), out);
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

void aclnnRsub(Graph& g, Input self, Input other, ScalarInput alpha, Output out) {
  aclnnSub(g, other, self, alpha, out);
}

void aclnnRsubs(Graph& g, Input self, ScalarInput other, ScalarInput alpha, Output out) {
  sumFromScalar(g, FOOTHILL_OP_SUB, other, self, alpha, out);
}

void aclnnAddV3(Graph& g, ScalarInput self, Input other, ScalarInput alpha, Output out) {
  sumFromScalar(g, FOOTHILL_OP_ADD, self, other, alpha, out);
}

void aclnnInplaceAddV3(Graph& g, ScalarInput selfRef, Output other, ScalarInput alpha) {
  aclnnAddV3(g, selfRef, other, alpha, other);
}

void aclnnAddRelu(Graph& g, Input self, Input other, ScalarInput alpha, Output out) {
  require::dtypeIn(takes(kCoreArithmetic, kCoreArithmetic - DTypeSet{DType::kF64})[g.chip()], self, other);
  sumOfTensors(g, FOOTHILL_OP_ADD, self, other, alpha, out, true);
}

void aclnnInplaceAddRelu(Graph& g, Output selfRef, Input other, ScalarInput alpha) {
  aclnnAddRelu(g, selfRef, other, alpha, selfRef);
}

}  // namespace foothill::ops
