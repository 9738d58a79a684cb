#include "ops/pointwise/operands.h"

#include "ops/common/scalars.h"

namespace foothill::ops {
namespace {

DType floatingTypeFor(DType dtype, Output out) {
  if (isFloating(dtype) || isComplex(dtype)) return dtype;
  return out.dtype() == DType::kF64 || out.dtype() == DType::kC128 ? DType::kF64 : DType::kF32;
}

const char* nameOfSide(Side side) { return side.tensor != nullptr ? side.tensor->name() : side.scalar->name(); }

DType commonTypeOfSides(Graph& g, const Takes& dtypes, Side a, Side b, Output out) {
  const Operand& tensor = a.tensor != nullptr ? *a.tensor : *b.tensor;
  const Side other = a.tensor != nullptr ? b : a;
  require::dtypeIn(dtypes.any, tensor);
  if (other.tensor != nullptr) require::dtypeIn(dtypes.any, *other.tensor);
  require::dtypeIn(kNumbers, out);
  const DType common =
      other.tensor != nullptr ? require::promotable(tensor, *other.tensor) : require::promotable(tensor, *other.scalar);
  if (!dtypes[g.chip()].contains(common)) {
    refuse("{} and {} promote to {}, but must promote to one of {}", nameOfSide(a), nameOfSide(b), common,
           dtypes[g.chip()]);
  }
  require::broadcastsTo(out, tensor, other.tensor != nullptr ? *other.tensor : tensor);
  return common;
}

OperandPair loadSides(Graph& g, Side a, Side b, DType dtype, Output out) {
  require::castable(dtype, out);
  const auto load = [&](Side side) {
    return side.tensor != nullptr ? g.load(*side.tensor, dtype) : g.constant(*side.scalar, dtype);
  };
  return {load(a), load(b)};
}

}  // namespace

Value testedOperand(Graph& g, const Takes& dtypes, Input self, Output out) {
  require::dtypeIn(dtypes[g.chip()], self);
  require::dtypeIn(kNumbers, out);
  require::sameShape(out, self);
  return g.load(self);
}

Value operand(Graph& g, const Takes& dtypes, Input self, Output out) {
  const Value x = testedOperand(g, dtypes, self, out);
  require::castable(x.dtype(), out);
  // A 16-bit result would be rounded on its way to another dtype.
  return x.dtype() == out.dtype() ? x : wide(x);
}

Value floatingOperand(Graph& g, const Takes& dtypes, Input self, Output out) {
  const Value x = operand(g, dtypes, self, out);
  const DType dtype = floatingTypeFor(x.dtype(), out);
  require::castable(dtype, out);
  return cast(x, dtype);
}

OperandPair operands(Graph& g, const Takes& dtypes, Side a, Side b, Output out) {
  return loadSides(g, a, b, commonTypeOfSides(g, dtypes, a, b, out), out);
}

OperandPair wideOperands(Graph& g, const Takes& dtypes, Side a, Side b, Output out) {
  return loadSides(g, a, b, widened(commonTypeOfSides(g, dtypes, a, b, out)), out);
}

OperandPair floatingOperands(Graph& g, const Takes& dtypes, Side a, Side b, Output out) {
  return loadSides(g, a, b, widened(floatingTypeFor(commonTypeOfSides(g, dtypes, a, b, out), out)), out);
}

OperandPair unwrapped(OperandPair loaded, Side a, Side b) {
  const NamedScalar* scalar = a.scalar != nullptr ? a.scalar : b.scalar;
  const DType dtype = loaded.a.dtype();
  if (scalar == nullptr || fits(*scalar, dtype)) return loaded;
  requireFit(*scalar, dtype == DType::kU64 ? dtype : DType::kI64);
  const Value number = loaded.a.graph->constant(*scalar, DType::kI64);
  if (a.scalar != nullptr) return {number, cast(loaded.b, DType::kI64)};
  return {cast(loaded.a, DType::kI64), number};
}

double realNumber(ScalarInput scalar) {
  require::dtypeIn(kReals, scalar);
  return scalar.real();
}

}  // namespace foothill::ops
