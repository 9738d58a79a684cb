// Whole quotients and what they leave.
#include "ops/pointwise/div.h"
#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

enum DivisionMode { kTrueDivision, kTruncatingDivision, kFloorDivision };

OperandPair dividendAndDivisor(OperandPair loaded, Side self, Side other) {
  if (other.scalar != nullptr && !isFloating(loaded.a.dtype()) && other.scalar->real() == 0) {
    refuse("{} is 0, but must not be, since it divides integers", other.scalar->name());
  }
  return unwrapped(loaded, self, other);
}

void storeWholeQuotient(Graph& g, int mode, Side self, Side other, Output out) {
  require::within("mode", mode, kTrueDivision, kFloorDivision);
  const auto [a, b] = dividendAndDivisor(wideOperands(g, takes(kCoreReals), self, other, out), self, other);
  g.store(mode == kFloorDivision && a.dtype() != DType::kBool ? floorDivide(a, b) : trunc(a / b), out);
}

void storeFmod(Graph& g, Side self, Side other, Output out) {
  const auto [a, b] = dividendAndDivisor(
      operands(g, takes(kCoreReals, kCoreArithmetic - DTypeSet{DType::kI16}), self, other, out), self, other);
  g.store(a % b, out);
}

void storeRemainder(Graph& g, Side self, Side other, Output out) {
  const auto [a, b] =
      dividendAndDivisor(operands(g, takes(kCoreReals, kFloats | kIndices), self, other, out), self, other);
  g.store(remainder(a, b), out);
}

}  // namespace

void aclnnDivMod(Graph& g, Input self, Input other, int mode, Output out) {
  mode == kTrueDivision ? aclnnDiv(g, self, other, out) : storeWholeQuotient(g, mode, self, other, out);
}
void aclnnInplaceDivMod(Graph& g, Output selfRef, Input other, int mode) {
  aclnnDivMod(g, selfRef, other, mode, selfRef);
}

void aclnnDivMods(Graph& g, Input self, ScalarInput other, int mode, Output out) {
  mode == kTrueDivision ? aclnnDivs(g, self, other, out) : storeWholeQuotient(g, mode, self, other, out);
}
void aclnnInplaceDivMods(Graph& g, Output selfRef, ScalarInput other, int mode) {
  aclnnDivMods(g, selfRef, other, mode, selfRef);
}

void aclnnFloorDivide(Graph& g, Input self, Input other, Output out) {
  storeWholeQuotient(g, kFloorDivision, self, other, out);
}
void aclnnInplaceFloorDivide(Graph& g, Output selfRef, Input other) { aclnnFloorDivide(g, selfRef, other, selfRef); }

void aclnnFloorDivides(Graph& g, Input self, ScalarInput other, Output out) {
  storeWholeQuotient(g, kFloorDivision, self, other, out);
}
void aclnnInplaceFloorDivides(Graph& g, Output selfRef, ScalarInput other) {
  aclnnFloorDivides(g, selfRef, other, selfRef);
}

void aclnnFmodTensor(Graph& g, Input self, Input other, Output out) { storeFmod(g, self, other, out); }
void aclnnInplaceFmodTensor(Graph& g, Output selfRef, Input other) { aclnnFmodTensor(g, selfRef, other, selfRef); }

void aclnnFmodScalar(Graph& g, Input self, ScalarInput other, Output out) { storeFmod(g, self, other, out); }
void aclnnInplaceFmodScalar(Graph& g, Output selfRef, ScalarInput other) {
  aclnnFmodScalar(g, selfRef, other, selfRef);
}

void aclnnRemainderTensorTensor(Graph& g, Input self, Input other, Output out) { storeRemainder(g, self, other, out); }
void aclnnInplaceRemainderTensorTensor(Graph& g, Output selfRef, Input other) {
  aclnnRemainderTensorTensor(g, selfRef, other, selfRef);
}

void aclnnRemainderTensorScalar(Graph& g, Input self, ScalarInput other, Output out) {
  storeRemainder(g, self, other, out);
}
void aclnnInplaceRemainderTensorScalar(Graph& g, Output selfRef, ScalarInput other) {
  aclnnRemainderTensorScalar(g, selfRef, other, selfRef);
}

void aclnnRemainderScalarTensor(Graph& g, ScalarInput self, Input other, Output out) {
  storeRemainder(g, self, other, out);
}

void aclnnGcd(Graph& g, Input self, Input other, Output out) {
  constexpr Takes kDivisible{.any = kCoreReals - kFloats,
                             .ascend910B = kIndices | DTypeSet{DType::kI16},
                             .ascend950 = kIntegers - kLargeUnsigned};
  const auto [a, b] = operands(g, kDivisible, self, other, out);
  g.store(pointwise(FOOTHILL_OP_GCD, {a, b}), out);
}

}  // namespace foothill::ops
