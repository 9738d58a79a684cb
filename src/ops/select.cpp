#include "ops/select.h"

#include "ops/elementwise.h"

namespace foothill::ops {

void where(Graph& g, Input condition, Input self, Input other, Output out) {
  check::dtypeIn({DType::kBool, DType::kU8}, condition);
  check::dtypeIn(kNumbers, self, other, out);
  const DType common = check::promotable(self, other);
  if (common == DType::kBool) check::sameDType(out, self);
  check::broadcastsTo(out, condition, self, other);
  if (out.empty()) return;

  const Value chooses = load(g, condition, DType::kBool);
  store(g, g.elementwise(FOOTHILL_OP_SELECT, {chooses, load(g, self, common), load(g, other, common)}, common), out);
}

void maskedFill(Graph& g, Output selfRef, Input mask, ScalarInput value) {
  check::dtypeIn(kSingleOrHalf | DTypeSet{DType::kBool, DType::kI8, DType::kI32, DType::kI64}, selfRef);
  check::dtypeIn({DType::kBool}, mask);
  check::dtypeIn(kReals, value);
  check::broadcastsTo(selfRef, selfRef, mask);
  if (selfRef.empty()) return;

  const DType dtype = selfRef.dtype();
  const Value fill = g.constant(value, dtype);
  store(g, g.elementwise(FOOTHILL_OP_SELECT, {g.contiguous(mask), fill, g.contiguous(selfRef)}, dtype), selfRef);
}

}  // namespace foothill::ops
