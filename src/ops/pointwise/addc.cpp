#include <cmath>

#include "ops/common/definition.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kAddcmulOnChips = (kIntegers | kFloats) - kLargeUnsigned - DTypeSet{DType::kI16};
constexpr PerChip<DTypeSet> kAddcmulInputs{
    .any = kIntegers | kFloats, .ascend910B = kAddcmulOnChips, .ascend950 = kAddcmulOnChips};
constexpr DTypeSet kAddcdivInputs = kFloats | DTypeSet{DType::kI64};

// Returns the type of the tensors' arithmetic, in which `value` has no say.
DType checkAddcTypes(DTypeSet inputs, Input self, Input tensor1, Input tensor2, ScalarInput value, Output out) {
  require::dtypeIn(inputs, self, tensor1, tensor2);
  require::dtypeIn(kReals, value);
  require::dtypeIn(kNumbers, out);
  const DType common = require::promotable(self, tensor1, tensor2);
  require::castable(common, out);
  return common;
}

// It is the dtype of self, not the common one, that keeps a floating value from being rounded to 16 bits. No value
// is rounded to infinity.
DType factorType(Input self, ScalarInput value, DType common) {
  if (isHalf(common) && std::isinf(value.to(common).real())) return DType::kF32;
  return isHalf(self.dtype()) && isFloating(value.dtype()) && common != DType::kF64 ? DType::kF32 : common;
}

}  // namespace

void aclnnAddcmul(Graph& g, Input self, Input tensor1, Input tensor2, ScalarInput value, Output out) {
  const DType common = checkAddcTypes(kAddcmulInputs[g.chip()], self, tensor1, tensor2, value, out);
  require::plainFormat(self, tensor1, tensor2, out);
  require::broadcastsTo(out, self, tensor1, tensor2);
  if (out.empty()) return;

  const Value a = g.load(self, common);
  const Value x = g.load(tensor1, common);
  const Value y = g.load(tensor2, common);
  g.store(g.elementwise(FOOTHILL_OP_ADDCMUL, {a, x, y, g.constant(value, factorType(self, value, common))}, common),
          out);
}

void aclnnInplaceAddcmul(Graph& g, Output selfRef, Input tensor1, Input tensor2, ScalarInput value) {
  aclnnAddcmul(g, selfRef, tensor1, tensor2, value, selfRef);
}

void aclnnAddcdiv(Graph& g, Input self, Input tensor1, Input tensor2, ScalarInput value, Output out) {
  const DType common = checkAddcTypes(kAddcdivInputs, self, tensor1, tensor2, value, out);
  require::broadcastsTo(out, self, tensor1, tensor2);
  if (out.empty()) return;

  const Value a = g.load(self, common);
  const Value x = g.load(tensor1, common);
  const Value y = g.load(tensor2, common);
  const Value v = g.constant(value, factorType(self, value, common));
  if (kSingleOrHalf.contains(common)) return g.store(g.elementwise(FOOTHILL_OP_ADDCDIV, {a, x, y, v}, common), out);
  g.store(a + x / y * v, out);
}

void aclnnInplaceAddcdiv(Graph& g, Output selfRef, Input tensor1, Input tensor2, ScalarInput value) {
  aclnnAddcdiv(g, selfRef, tensor1, tensor2, value, selfRef);
}

}  // namespace foothill::ops
