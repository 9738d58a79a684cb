#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kMaskFilled = kSingleOrHalf | DTypeSet{DType::kBool, DType::kI8, DType::kI32, DType::kI64};

}  // namespace

void aclnnSWhere(Graph& g, Input condition, Input self, Input other, Output out) {
  require::dtypeIn({DType::kBool, DType::kU8}, condition);
  require::dtypeIn(kNumbers, self, other, out);
  const DType common = require::promotable(self, other);
  if (common == DType::kBool && !out.empty()) require::sameDType(out, self);
  require::broadcastsTo(out, condition, self, other);
  if (out.empty()) return;

  const Value chooses = g.load(condition, DType::kBool);
  g.store(g.elementwise(FOOTHILL_OP_SELECT, {chooses, g.load(self, common), g.load(other, common)}, common), out);
}

void aclnnInplaceMaskedFillScalar(Graph& g, Output selfRef, Input mask, ScalarInput value) {
  require::dtypeIn(kMaskFilled, selfRef);
  require::dtypeIn({DType::kBool}, mask);
  require::dtypeIn(kReals, value);
  require::broadcastsTo(selfRef, selfRef, mask);
  if (selfRef.empty()) return;

  const Value chooses = g.load(mask);
  g.store(where(chooses, value, g.load(selfRef)), selfRef);
}

void aclnnInplaceMaskedFillTensor(Graph& g, Output selfRef, Input mask, Input value) {
  require::dtypeIn(takes(kCore, kMaskFilled)[g.chip()], selfRef);
  require::dtypeIn({DType::kBool}, mask);
  require::dtypeIn(kCore, value);
  require::rankIs(value, 0);
  require::broadcastsTo(selfRef, selfRef, mask);

  const Value chooses = g.load(mask);
  g.store(where(chooses, g.load(value, selfRef.dtype()), g.load(selfRef)), selfRef);
}

}  // namespace foothill::ops
