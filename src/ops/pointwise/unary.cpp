#include "ops/common/definition.h"

namespace foothill::ops {
namespace {

void applyUnary(Graph& g, FoothillOp op, Input self, DType result, Output out) {
  require::dtypeIn(kNumbers, out);
  require::castable(result, out);
  require::sameShape(out, self);
  if (out.empty()) return;

  g.store(pointwise(op, {g.load(self, result)}), out);
}

}  // namespace

void aclnnNeg(Graph& g, Input self, Output out) {
  require::dtypeIn(kFloats | kComplex | DTypeSet{DType::kI8, DType::kI32, DType::kI64}, self);
  applyUnary(g, FOOTHILL_OP_NEG, self, self.dtype(), out);
}

void aclnnInplaceNeg(Graph& g, Output selfRef) { aclnnNeg(g, selfRef, selfRef); }

void aclnnSqrt(Graph& g, Input self, Output out) {
  require::dtypeIn(kCore, self);
  const DType ofIntegers = self.dtype() == DType::kI64 ? DType::kF64 : DType::kF32;
  applyUnary(g, FOOTHILL_OP_SQRT, self, (kFloats | kComplex).contains(self.dtype()) ? self.dtype() : ofIntegers, out);
}

void aclnnInplaceSqrt(Graph& g, Output selfRef) { aclnnSqrt(g, selfRef, selfRef); }

}  // namespace foothill::ops
