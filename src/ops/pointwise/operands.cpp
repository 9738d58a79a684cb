#include "ops/pointwise/operands.h"

#include "ops/common/scalars.h"

namespace foothill::ops {
namespace {

DType floatingTypeFor(DType dtype, Output out) {
  if (isFloating(dtype) || isComplex(dtype)) return dtype;
  return out.dtype() == DType::kF64 || out.dtype() == DType::kC128 ? DType::kF64 : DType::kF32;
}

DType commonTypeOfSides(Side a, Side b, Output out) {
  const Operand& tensor = a.tensor != nullptr ? *a.tensor : *b.tensor;
  const Side other = a.tensor != nullptr ? b : a;
  const DType common =
      other.tensor != nullptr ? require::promotable(tensor, *other.tensor) : require::promotable(tensor, *other.scalar);
  require::broadcastsTo(out, tensor, other.tensor != nullptr ? *other.tensor : tensor);
  return common;
}

OperandPair loadSides(Graph& g, Side a, Side b, DType dtype) {
  const auto load = [&](Side side) {
    return side.tensor != nullptr ? g.load(*side.tensor, dtype) : g.constant(*side.scalar, dtype);
  };
  return {load(a), load(b)};
}

}  // namespace

Value testedOperand(Graph& g, Input self, Output out) {
  require::sameShape(out, self);
  return g.load(self);
}

Value operand(Graph& g, Input self, Output out) {
  const Value x = testedOperand(g, self, out);
  // A 16-bit result would be rounded on its way to another dtype.
  return x.dtype() == out.dtype() ? x : wide(x);
}

Value floatingOperand(Graph& g, Input self, Output out) {
  const Value x = operand(g, self, out);
  return cast(x, floatingTypeFor(x.dtype(), out));
}

OperandPair operands(Graph& g, Side a, Side b, Output out) { return loadSides(g, a, b, commonTypeOfSides(a, b, out)); }

OperandPair wideOperands(Graph& g, Side a, Side b, Output out) {
  return loadSides(g, a, b, widened(commonTypeOfSides(a, b, out)));
}

OperandPair floatingOperands(Graph& g, Side a, Side b, Output out) {
  return loadSides(g, a, b, widened(floatingTypeFor(commonTypeOfSides(a, b, out), out)));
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

}  // namespace foothill::ops
