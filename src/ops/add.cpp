#include "ops/add.h"

#include "ops/elementwise.h"

namespace foothill::ops {
namespace {

// The scalars that a complex self takes. Any other self takes all.
constexpr PerChip<DTypeSet> kAddendsOfComplex{.any = kNumbers, .ascend910B = kCore, .ascend950 = kNumbers};

void checkAlphaAndOut(DType common, ScalarInput alpha, Output out) {
  if (!canCast(alpha.dtype(), common) && !(common == DType::kBool && isInteger(alpha.dtype()))) {
    refuse("alpha has dtype {}, but must be castable to {}, which the operands promote to", alpha.dtype(), common);
  }
  check::dtypeIn(kNumbers, out);
  check::castable(common, out);
}

// `op` is Add or Sub. A complex b is multiplied even by an alpha of 1, which shows in infinities.
Value scaledSum(Graph& g, FoothillOp op, Value a, Value b, ScalarInput alpha) {
  const DType dtype = g.dtype(a);
  if (alpha.real() == 1 && !isComplex(dtype)) return g.elementwise(op, {a, b});
  if (kSingleOrHalf.contains(dtype)) {
    const double factor = alpha.to(DType::kF32).real();
    const Value v = g.constant(Scalar::ofDouble(op == FOOTHILL_OP_SUB ? -factor : factor), DType::kF32);
    return g.elementwise(FOOTHILL_OP_AXPY, {a, b, v});
  }
  return g.elementwise(op, {a, g.elementwise(FOOTHILL_OP_MUL, {b, g.constant(alpha, dtype)})});
}

void sumOfTensors(Graph& g, FoothillOp op, Input self, Input other, ScalarInput alpha, Output out) {
  check::dtypeIn(kCore, self, other);
  const DType common = check::promotable(self, other);
  checkAlphaAndOut(common, alpha, out);
  check::broadcastsTo(out, self, other);
  if (out.empty()) return;

  const Value a = load(g, self, common);
  store(g, scaledSum(g, op, a, load(g, other, common), alpha), out);
}

void sumWithScalar(Graph& g, FoothillOp op, Input self, ScalarInput other, ScalarInput alpha, Output out) {
  check::dtypeIn(kCore, self);
  if (isComplex(self.dtype())) check::dtypeIn(kAddendsOfComplex[g.chip()], other);
  const DType common = check::promotable(self, other);
  checkAlphaAndOut(common, alpha, out);
  check::sameShape(out, self);
  if (out.empty()) return;

  const bool widens = isHalf(common) && !(fitsHalf(other, common) && fitsHalf(alpha, common));
  const Value a = widens ? loadAsF32(g, self, out) : load(g, self, common);
  store(g, scaledSum(g, op, a, g.constant(other, widens ? DType::kF32 : common), alpha), out);
}

}  // namespace

void add(Graph& g, Input self, Input other, ScalarInput alpha, Output out) {
  sumOfTensors(g, FOOTHILL_OP_ADD, self, other, alpha, out);
}

void adds(Graph& g, Input self, ScalarInput other, ScalarInput alpha, Output out) {
  sumWithScalar(g, FOOTHILL_OP_ADD, self, other, alpha, out);
}

void sub(Graph& g, Input self, Input other, ScalarInput alpha, Output out) {
  sumOfTensors(g, FOOTHILL_OP_SUB, self, other, alpha, out);
}

void subs(Graph& g, Input self, ScalarInput other, ScalarInput alpha, Output out) {
  sumWithScalar(g, FOOTHILL_OP_SUB, self, other, alpha, out);
}

}  // namespace foothill::ops
