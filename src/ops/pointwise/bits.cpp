// Bits and truth values.
#include "ops/common/scalars.h"
#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kBitTypes = kReals - kFloats;
constexpr Rule kWholeScalars = rule::dtypes("@scalars", kBitTypes);
constexpr Rules kAnd{
    kExact,
    {rule::dtypes("@inputs", {.any = kBitTypes, .chips = kBitTypes - DTypeSet{DType::kU32, DType::kU64}}),
     kWholeScalars, kAnyOut, kCastableWithScalar}};
constexpr Rules kOr{kExact, {rule::dtypes("@inputs", kBitTypes), kWholeScalars, kAnyOut, kCastableWithScalar}};
constexpr Rules kFlip{kExact,
                      {rule::dtypes("@inputs", {.any = kBitTypes, .ascend910B = kBitTypes - kLargeUnsigned}),
                       kWholeScalars, kAnyOut, kCastableWithScalar}};
constexpr Rules kShift{kExact, {rule::dtypes("@inputs", kIntegers), kWholeScalars, kNoBoolOut, kCastableWithScalar}};
constexpr Rules kTruths{kExact, {rule::dtypes("@inputs", {.any = kNumbers, .chips = kCore}), kAnyOut}};

void storeBits(Graph& g, FoothillOp op, Input self, Side other, Output out) {
  const auto [a, b] = operands(g, self, other, out);
  g.store(pointwise(op, {a, b}), out);
}

void storeTruth(Graph& g, FoothillOp op, Input self, Input other, Output out) {
  require::broadcastsTo(out, self, other);
  g.store(pointwise(op, {g.load(self, DType::kBool), g.load(other, DType::kBool)}), out);
}

}  // namespace

extern constexpr Rules aclnnBitwiseAndTensorRules = kAnd;
void aclnnBitwiseAndTensor(Graph& g, Input self, Input other, Output out) {
  storeBits(g, FOOTHILL_OP_BIT_AND, self, other, out);
}
void aclnnInplaceBitwiseAndTensor(Graph& g, Output selfRef, Input other) {
  aclnnBitwiseAndTensor(g, selfRef, other, selfRef);
}

extern constexpr Rules aclnnBitwiseAndTensorOutRules = kAnd;
void aclnnBitwiseAndTensorOut(Graph& g, Input self, Input other, Output out) {
  storeBits(g, FOOTHILL_OP_BIT_AND, self, other, out);
}
void aclnnInplaceBitwiseAndTensorOut(Graph& g, Output self, Input other) {
  aclnnBitwiseAndTensorOut(g, self, other, self);
}

extern constexpr Rules aclnnBitwiseAndScalarRules = kAnd;
void aclnnBitwiseAndScalar(Graph& g, Input self, ScalarInput other, Output out) {
  storeBits(g, FOOTHILL_OP_BIT_AND, self, other, out);
}
void aclnnInplaceBitwiseAndScalar(Graph& g, Output selfRef, ScalarInput other) {
  aclnnBitwiseAndScalar(g, selfRef, other, selfRef);
}

extern constexpr Rules aclnnBitwiseOrTensorRules = kOr;
void aclnnBitwiseOrTensor(Graph& g, Input self, Input other, Output out) {
  storeBits(g, FOOTHILL_OP_BIT_OR, self, other, out);
}
void aclnnInplaceBitwiseOrTensor(Graph& g, Output selfRef, Input other) {
  aclnnBitwiseOrTensor(g, selfRef, other, selfRef);
}

extern constexpr Rules aclnnBitwiseOrScalarRules = kOr;
void aclnnBitwiseOrScalar(Graph& g, Input self, ScalarInput other, Output out) {
  storeBits(g, FOOTHILL_OP_BIT_OR, self, other, out);
}
void aclnnInplaceBitwiseOrScalar(Graph& g, Output selfRef, ScalarInput other) {
  aclnnBitwiseOrScalar(g, selfRef, other, selfRef);
}

extern constexpr Rules aclnnBitwiseXorTensorRules = kFlip;
void aclnnBitwiseXorTensor(Graph& g, Input self, Input other, Output out) {
  storeBits(g, FOOTHILL_OP_BIT_XOR, self, other, out);
}
void aclnnInplaceBitwiseXorTensor(Graph& g, Output selfRef, Input other) {
  aclnnBitwiseXorTensor(g, selfRef, other, selfRef);
}

extern constexpr Rules aclnnBitwiseXorScalarRules = kFlip;
void aclnnBitwiseXorScalar(Graph& g, Input self, ScalarInput other, Output out) {
  storeBits(g, FOOTHILL_OP_BIT_XOR, self, other, out);
}
void aclnnInplaceBitwiseXorScalar(Graph& g, Output selfRef, ScalarInput other) {
  aclnnBitwiseXorScalar(g, selfRef, other, selfRef);
}

extern constexpr Rules aclnnLeftShiftRules = kShift;
void aclnnLeftShift(Graph& g, Input self, Input shiftBits, Output out) {
  storeBits(g, FOOTHILL_OP_SHIFT_LEFT, self, shiftBits, out);
}

extern constexpr Rules aclnnLeftShiftsRules = kShift;
void aclnnLeftShifts(Graph& g, Input self, ScalarInput shiftBits, Output out) {
  constexpr int kEveryBit = 64;
  const auto [x, count] = operands(g, self, shiftBits, out);
  g.store(fits(shiftBits, x.dtype()) ? x << count : x << kEveryBit, out);
}

extern constexpr Rules aclnnRightShiftRules = kShift;
void aclnnRightShift(Graph& g, Input input, Input shiftBits, Output out) {
  storeBits(g, FOOTHILL_OP_SHIFT_RIGHT, input, shiftBits, out);
}

extern constexpr Rules aclnnBitwiseNotRules = kFlip;
void aclnnBitwiseNot(Graph& g, Input self, Output out) { g.store(~operand(g, self, out), out); }

extern constexpr Rules aclnnLogicalAndRules = kTruths;
void aclnnLogicalAnd(Graph& g, Input self, Input other, Output out) {
  storeTruth(g, FOOTHILL_OP_BIT_AND, self, other, out);
}
void aclnnInplaceLogicalAnd(Graph& g, Output selfRef, Input other) { aclnnLogicalAnd(g, selfRef, other, selfRef); }

extern constexpr Rules aclnnLogicalOrRules = kTruths;
void aclnnLogicalOr(Graph& g, Input self, Input other, Output out) {
  storeTruth(g, FOOTHILL_OP_BIT_OR, self, other, out);
}
void aclnnInplaceLogicalOr(Graph& g, Output selfRef, Input other) { aclnnLogicalOr(g, selfRef, other, selfRef); }

extern constexpr Rules aclnnLogicalXorRules = kTruths;
void aclnnLogicalXor(Graph& g, Input self, Input other, Output out) {
  storeTruth(g, FOOTHILL_OP_BIT_XOR, self, other, out);
}

extern constexpr Rules aclnnLogicalNotRules{kExact,
                                            {rule::dtypes("@inputs", {.any = kNumbers, .chips = kCoreReals}), kAnyOut}};
void aclnnLogicalNot(Graph& g, Input self, Output out) { g.store(equal(testedOperand(g, self, out), 0), out); }
void aclnnInplaceLogicalNot(Graph& g, Output selfRef) { aclnnLogicalNot(g, selfRef, selfRef); }

}  // namespace foothill::ops
