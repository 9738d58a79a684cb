#include "ops/unary.h"

#include "ops/elementwise.h"

namespace foothill::ops {
namespace {

void applyUnary(Graph& g, FoothillOp op, Input self, DType result, Output out) {
  check::dtypeIn(kNumbers, out);
  check::castable(result, out);
  check::sameShape(out, self);
  if (out.empty()) return;

  store(g, g.elementwise(op, {load(g, self, result)}), out);
}

}  // namespace

void neg(Graph& g, Input self, Output out) {
  check::dtypeIn(kFloats | kComplex | DTypeSet{DType::kI8, DType::kI32, DType::kI64}, self);
  applyUnary(g, FOOTHILL_OP_NEG, self, self.dtype(), out);
}

void sqrt(Graph& g, Input self, Output out) {
  check::dtypeIn(kCore, self);
  const DType ofIntegers = self.dtype() == DType::kI64 ? DType::kF64 : DType::kF32;
  applyUnary(g, FOOTHILL_OP_SQRT, self, (kFloats | kComplex).contains(self.dtype()) ? self.dtype() : ofIntegers, out);
}

}  // namespace foothill::ops
