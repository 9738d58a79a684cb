// Bits and truth values.
#include "ops/common/scalars.h"
#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kBitTypes = kReals - kFloats;
constexpr DTypeSet kBitTypesToU16 = kBitTypes - DTypeSet{DType::kU32, DType::kU64};
constexpr Takes kWideOnlyOn950{.any = kBitTypes, .ascend910B = kBitTypes - kLargeUnsigned, .ascend950 = kBitTypes};

struct BitOperation {
  FoothillOp op;
  Takes dtypes;
};
constexpr BitOperation kAnd{FOOTHILL_OP_BIT_AND, takes(kBitTypes, kBitTypesToU16)};
constexpr BitOperation kOr{FOOTHILL_OP_BIT_OR, takes(kBitTypes)};
constexpr BitOperation kXor{FOOTHILL_OP_BIT_XOR, kWideOnlyOn950};
constexpr BitOperation kShiftLeft{FOOTHILL_OP_SHIFT_LEFT, takes(kIntegers)};
constexpr BitOperation kShiftRight{FOOTHILL_OP_SHIFT_RIGHT, kShiftLeft.dtypes};

void storeBits(Graph& g, const BitOperation& operation, Input self, Side other, Output out) {
  const auto [a, b] = operands(g, operation.dtypes, self, other, out);
  g.store(pointwise(operation.op, {a, b}), out);
}

void storeTruth(Graph& g, FoothillOp op, Input self, Input other, Output out) {
  require::dtypeIn(takes(kNumbers, kCore)[g.chip()], self, other);
  require::dtypeIn(kNumbers, out);
  require::broadcastsTo(out, self, other);
  g.store(pointwise(op, {g.load(self, DType::kBool), g.load(other, DType::kBool)}), out);
}

}  // namespace

void aclnnBitwiseAndTensor(Graph& g, Input self, Input other, Output out) { storeBits(g, kAnd, self, other, out); }
void aclnnInplaceBitwiseAndTensor(Graph& g, Output selfRef, Input other) {
  aclnnBitwiseAndTensor(g, selfRef, other, selfRef);
}

void aclnnBitwiseAndTensorOut(Graph& g, Input self, Input other, Output out) { storeBits(g, kAnd, self, other, out); }
void aclnnInplaceBitwiseAndTensorOut(Graph& g, Output self, Input other) {
  aclnnBitwiseAndTensorOut(g, self, other, self);
}

void aclnnBitwiseAndScalar(Graph& g, Input self, ScalarInput other, Output out) {
  storeBits(g, kAnd, self, other, out);
}
void aclnnInplaceBitwiseAndScalar(Graph& g, Output selfRef, ScalarInput other) {
  aclnnBitwiseAndScalar(g, selfRef, other, selfRef);
}

void aclnnBitwiseOrTensor(Graph& g, Input self, Input other, Output out) { storeBits(g, kOr, self, other, out); }
void aclnnInplaceBitwiseOrTensor(Graph& g, Output selfRef, Input other) {
  aclnnBitwiseOrTensor(g, selfRef, other, selfRef);
}

void aclnnBitwiseOrScalar(Graph& g, Input self, ScalarInput other, Output out) { storeBits(g, kOr, self, other, out); }
void aclnnInplaceBitwiseOrScalar(Graph& g, Output selfRef, ScalarInput other) {
  aclnnBitwiseOrScalar(g, selfRef, other, selfRef);
}

void aclnnBitwiseXorTensor(Graph& g, Input self, Input other, Output out) { storeBits(g, kXor, self, other, out); }
void aclnnInplaceBitwiseXorTensor(Graph& g, Output selfRef, Input other) {
  aclnnBitwiseXorTensor(g, selfRef, other, selfRef);
}

void aclnnBitwiseXorScalar(Graph& g, Input self, ScalarInput other, Output out) {
  storeBits(g, kXor, self, other, out);
}
void aclnnInplaceBitwiseXorScalar(Graph& g, Output selfRef, ScalarInput other) {
  aclnnBitwiseXorScalar(g, selfRef, other, selfRef);
}

void aclnnLeftShift(Graph& g, Input self, Input shiftBits, Output out) {
  storeBits(g, kShiftLeft, self, shiftBits, out);
}

void aclnnLeftShifts(Graph& g, Input self, ScalarInput shiftBits, Output out) {
  constexpr int kEveryBit = 64;
  const auto [x, count] = operands(g, kShiftLeft.dtypes, self, shiftBits, out);
  g.store(fits(shiftBits, x.dtype()) ? x << count : x << kEveryBit, out);
}

void aclnnRightShift(Graph& g, Input input, Input shiftBits, Output out) {
  storeBits(g, kShiftRight, input, shiftBits, out);
}

void aclnnBitwiseNot(Graph& g, Input self, Output out) { g.store(~operand(g, kWideOnlyOn950, self, out), out); }

void aclnnLogicalAnd(Graph& g, Input self, Input other, Output out) {
  storeTruth(g, FOOTHILL_OP_BIT_AND, self, other, out);
}
void aclnnInplaceLogicalAnd(Graph& g, Output selfRef, Input other) { aclnnLogicalAnd(g, selfRef, other, selfRef); }

void aclnnLogicalOr(Graph& g, Input self, Input other, Output out) {
  storeTruth(g, FOOTHILL_OP_BIT_OR, self, other, out);
}
void aclnnInplaceLogicalOr(Graph& g, Output selfRef, Input other) { aclnnLogicalOr(g, selfRef, other, selfRef); }

void aclnnLogicalXor(Graph& g, Input self, Input other, Output out) {
  storeTruth(g, FOOTHILL_OP_BIT_XOR, self, other, out);
}

void aclnnLogicalNot(Graph& g, Input self, Output out) {
  g.store(equal(testedOperand(g, takes(kNumbers, kCoreReals), self, out), 0), out);
}
void aclnnInplaceLogicalNot(Graph& g, Output selfRef) { aclnnLogicalNot(g, selfRef, selfRef); }

}  // namespace foothill::ops
