#include <cmath>

#include "ops/common/definition.h"
#include "ops/common/half_steps.h"

namespace foothill::ops {
namespace {

constexpr Rules kAddc{kExact,
                      {rule::dtypes("value", kReals), rule::dtypes("out", kNumbers - DTypeSet{DType::kBool}),
                       rule::castable("self tensor1 tensor2 out")}};

// It is the dtype of self, not the common one, that keeps a floating value from being rounded to 16 bits. No value
// is rounded to infinity.
DType factorType(Input self, ScalarInput value, DType common) {
  if (isHalf(common) && std::isinf(value.to(common).real())) return DType::kF32;
  return isHalf(self.dtype()) && isFloating(value.dtype()) && common != DType::kF64 ? DType::kF32 : common;
}

// `dtypes` are those in which a 910B needs one operand that is not broadcast.
void requireOneInFull(Graph& g, DTypeSet dtypes, DType common, Input self, Input tensor1, Input tensor2, Output out) {
  if (g.chip() != Chip::k910B || !dtypes.contains(common)) return;
  if (self.count() == out.count() || tensor1.count() == out.count() || tensor2.count() == out.count()) return;
  refuse("self, tensor1 and tensor2 all broadcast to {}, which this chip cannot do in {}", out.shape(), common);
}

}  // namespace

extern constexpr Rules aclnnAddcmulRules{
    kExact,
    {rule::dtypes("@inputs", {.any = kIntegers | kFloats,
                              .chips = (kIntegers | kFloats) - kLargeUnsigned - DTypeSet{DType::kI16}}),
     rule::like(kAddc), rule::plainFormat("@inputs out")}};
void aclnnAddcmul(Graph& g, Input self, Input tensor1, Input tensor2, ScalarInput value, Output out) {
  const DType common = require::promotable(self, tensor1, tensor2);
  require::broadcastsTo(out, self, tensor1, tensor2);
  if (out.empty()) return;
  requireOneInFull(g, {DType::kF64, DType::kU8, DType::kI8, DType::kI64}, common, self, tensor1, tensor2, out);

  const Value a = g.load(self, common);
  const Value x = g.load(tensor1, common);
  const Value y = g.load(tensor2, common);
  if (roundsEachStep(g, common))
    return g.store(cast(plusMultipleInSteps(a, x * y, g.constant(value, common)), common), out);
  g.store(g.elementwise(FOOTHILL_OP_ADDCMUL, {a, x, y, g.constant(value, factorType(self, value, common))}, common),
          out);
}

void aclnnInplaceAddcmul(Graph& g, Output selfRef, Input tensor1, Input tensor2, ScalarInput value) {
  aclnnAddcmul(g, selfRef, tensor1, tensor2, value, selfRef);
}

extern constexpr Rules aclnnAddcdivRules{kExact,
                                         {rule::dtypes("@inputs", kFloats | DTypeSet{DType::kI64}), rule::like(kAddc)}};
void aclnnAddcdiv(Graph& g, Input self, Input tensor1, Input tensor2, ScalarInput value, Output out) {
  const DType common = require::promotable(self, tensor1, tensor2);
  require::broadcastsTo(out, self, tensor1, tensor2);
  if (out.empty()) return;
  requireOneInFull(g, {DType::kI64}, common, self, tensor1, tensor2, out);

  const Value a = g.load(self, common);
  const Value x = g.load(tensor1, common);
  const Value y = g.load(tensor2, common);
  const Value v = g.constant(value, factorType(self, value, common));
  if (roundsEachStep(g, common)) return g.store(cast(plusMultipleInSteps(a, x / y, v), common), out);
  if (kSingleOrHalf.contains(common)) return g.store(g.elementwise(FOOTHILL_OP_ADDCDIV, {a, x, y, v}, common), out);
  g.store(a + x / y * v, out);
}

void aclnnInplaceAddcdiv(Graph& g, Output selfRef, Input tensor1, Input tensor2, ScalarInput value) {
  aclnnAddcdiv(g, selfRef, tensor1, tensor2, value, selfRef);
}

}  // namespace foothill::ops
