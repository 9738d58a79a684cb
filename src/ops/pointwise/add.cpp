#include "ops/common/half_steps.h"
#include "ops/pointwise/halves.h"
#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr Rules kSumOfTensors{kExact, {rule::dtypes("@inputs", kCore), kAnyOut, kCastableOut}};
constexpr Rules kSumWithScalar{kExact, {rule::dtypes("self", kCore), kAnyOut, rule::castable("self other out")}};
constexpr ChipDTypes kReversed{.any = kCore, .chips = kCore - DTypeSet{DType::kBool}};

void checkAlpha(DType common, ScalarInput alpha) {
  if (!canCast(alpha.dtype(), common) && !(common == DType::kBool && isInteger(alpha.dtype()))) {
    refuse("alpha has dtype {}, but must be castable to {}, which the operands promote to", alpha.dtype(), common);
  }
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
  const DType common = require::promotable(self, other);
  checkAlpha(common, alpha);
  require::broadcastsTo(out, self, other);
  if (out.empty()) return;

  const Value a = g.load(self, common);
  const Value total = scaledSum(op, a, g.load(other, common), alpha);
  g.store(rectifies ? relu(total) : total, out);
}

void sumFromScalar(Graph& g, FoothillOp op, ScalarInput first, Input second, ScalarInput alpha, Output out) {
  const auto [a, b] = wideOperands(g, first, second, out);
  checkAlpha(b.dtype(), alpha);
  const bool rounds = op == FOOTHILL_OP_SUB && !isComplex(b.dtype()) && roundsEachStep(g, second.dtype());
  g.store(scaledSum(op, rounds ? g.constant(first.to(DType::kF16), b.dtype()) : a, b, alpha), out);
}

void sumWithScalar(Graph& g, FoothillOp op, Input self, ScalarInput other, ScalarInput alpha, Output out) {
  if (g.chip() == Chip::k910B && isComplex(self.dtype())) require::dtypeIn(kCore, other);
  const DType common = require::promotable(self, other);
  checkAlpha(common, alpha);
  require::sameShape(out, self);
  if (out.empty()) return;

  const bool widens =
      isHalf(common) && !roundsEachStep(g, common) && !(fitsHalf(other, common) && fitsHalf(alpha, common));
  const Value a = widens ? loadAsF32(g, self, out) : g.load(self, common);
  g.store(scaledSum(op, a, g.constant(other, widens ? DType::kF32 : common), alpha), out);
}

}  // namespace

extern constexpr Rules aclnnAddRules = kSumOfTensors;
void aclnnAdd(Graph& g, Input self, Input other, ScalarInput alpha, Output out) {
  sumOfTensors(g, FOOTHILL_OP_ADD, self, other, alpha, out);
}

void aclnnInplaceAdd(Graph& g, Output selfRef, Input other, ScalarInput alpha) {
  aclnnAdd(g, selfRef, other, alpha, selfRef);
}

extern constexpr Rules aclnnAddsRules = kSumWithScalar;
void aclnnAdds(Graph& g, Input self, ScalarInput other, ScalarInput alpha, Output out) {
  sumWithScalar(g, FOOTHILL_OP_ADD, self, other, alpha, out);
}

void aclnnInplaceAdds(Graph& g, Output selfRef, ScalarInput other, ScalarInput alpha) {
  aclnnAdds(g, selfRef, other, alpha, selfRef);
}

extern constexpr Rules aclnnSubRules = kSumOfTensors;
void aclnnSub(Graph& g, Input self, Input other, ScalarInput alpha, Output out) {
  sumOfTensors(g, FOOTHILL_OP_SUB, self, other, alpha, out);
}

void aclnnInplaceSub(Graph& g, Output selfRef, Input other, ScalarInput alpha) {
  aclnnSub(g, selfRef, other, alpha, selfRef);
}

extern constexpr Rules aclnnSubsRules = kSumWithScalar;
void aclnnSubs(Graph& g, Input self, ScalarInput other, ScalarInput alpha, Output out) {
  sumWithScalar(g, FOOTHILL_OP_SUB, self, other, alpha, out);
}

void aclnnInplaceSubs(Graph& g, Output selfRef, ScalarInput other, ScalarInput alpha) {
  aclnnSubs(g, selfRef, other, alpha, selfRef);
}

extern constexpr Rules aclnnRsubRules{kExact, {rule::dtypes("@inputs", kReversed), outFor(kReversed), kCastableOut}};
void aclnnRsub(Graph& g, Input self, Input other, ScalarInput alpha, Output out) {
  aclnnSub(g, other, self, alpha, out);
}

extern constexpr Rules aclnnRsubsRules{
    kExact, {rule::dtypes("@inputs", kReversed), outFor(kReversed), rule::castable("self other out")}};
void aclnnRsubs(Graph& g, Input self, ScalarInput other, ScalarInput alpha, Output out) {
  sumFromScalar(g, FOOTHILL_OP_SUB, other, self, alpha, out);
}

extern constexpr Rules aclnnAddV3Rules{kExact,
                                       {rule::dtypes("@inputs", kCore), kAnyOut, rule::castable("self other out")}};
void aclnnAddV3(Graph& g, ScalarInput self, Input other, ScalarInput alpha, Output out) {
  sumFromScalar(g, FOOTHILL_OP_ADD, self, other, alpha, out);
}

extern constexpr Rules aclnnInplaceAddV3Rules{kExact,
                                              {rule::dtypes("other", kCore), rule::castable("selfRef other other")}};
void aclnnInplaceAddV3(Graph& g, ScalarInput selfRef, Output other, ScalarInput alpha) {
  aclnnAddV3(g, selfRef, other, alpha, other);
}

extern constexpr Rules aclnnAddReluRules{
    kExact,
    {rule::dtypes("@inputs", {.any = kCoreArithmetic, .chips = kCoreArithmetic - kDouble}), kNoBoolOut, kCastableOut}};
void aclnnAddRelu(Graph& g, Input self, Input other, ScalarInput alpha, Output out) {
  sumOfTensors(g, FOOTHILL_OP_ADD, self, other, alpha, out, true);
}

void aclnnInplaceAddRelu(Graph& g, Output selfRef, Input other, ScalarInput alpha) {
  aclnnAddRelu(g, selfRef, other, alpha, selfRef);
}

}  // namespace foothill::ops
