#include "ops/addc.h"

#include "ops/elementwise.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kAddcmulOnChips = (kIntegers | kFloats) - kWide - DTypeSet{DType::kI16};
constexpr PerChip<DTypeSet> kAddcmulInputs{
    .any = kIntegers | kFloats, .ascend910B = kAddcmulOnChips, .ascend950 = kAddcmulOnChips};
constexpr DTypeSet kAddcdivInputs = kFloats | DTypeSet{DType::kI64};

// Returns the type of the tensors' arithmetic, in which `value` has no say.
DType checkAddcTypes(DTypeSet inputs, Input self, Input tensor1, Input tensor2, ScalarInput value, Output out) {
  check::dtypeIn(inputs, self, tensor1, tensor2);
  check::dtypeIn(kReals, value);
  check::dtypeIn(kNumbers, out);
  const DType common = check::promotable(self, tensor1, tensor2);
  check::castable(common, out);
  return common;
}

// It is the dtype of self, not the common one, that keeps a floating value from being rounded to 16 bits.
DType factorType(Input self, ScalarInput value, DType common) {
  return isHalf(self.dtype()) && isFloating(value.dtype()) && common != DType::kF64 ? DType::kF32 : common;
}

}  // namespace

void addcmul(Graph& g, Input self, Input tensor1, Input tensor2, ScalarInput value, Output out) {
  const DType common = checkAddcTypes(kAddcmulInputs[g.chip()], self, tensor1, tensor2, value, out);
  check::plainFormat(self, tensor1, tensor2, out);
  check::broadcastsTo(out, self, tensor1, tensor2);
  if (out.empty()) return;

  const Value a = load(g, self, common);
  const Value x = load(g, tensor1, common);
  const Value y = load(g, tensor2, common);
  store(g, g.elementwise(FOOTHILL_OP_ADDCMUL, {a, x, y, g.constant(value, factorType(self, value, common))}), out);
}

void addcdiv(Graph& g, Input self, Input tensor1, Input tensor2, ScalarInput value, Output out) {
  const DType common = checkAddcTypes(kAddcdivInputs, self, tensor1, tensor2, value, out);
  check::broadcastsTo(out, self, tensor1, tensor2);
  if (out.empty()) return;

  const Value a = load(g, self, common);
  const Value x = load(g, tensor1, common);
  const Value y = load(g, tensor2, common);
  const Value v = g.constant(value, factorType(self, value, common));
  if (kSingleOrHalf.contains(common)) return store(g, g.elementwise(FOOTHILL_OP_ADDCDIV, {a, x, y, v}), out);
  const Value step = g.elementwise(FOOTHILL_OP_MUL, {g.elementwise(FOOTHILL_OP_DIV, {x, y}), v});
  store(g, g.elementwise(FOOTHILL_OP_ADD, {a, step}), out);
}

}  // namespace foothill::ops
