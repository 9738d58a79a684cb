// Whole quotients and what they leave.
#include "ops/pointwise/div.h"
#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

enum DivisionMode { kTrueDivision, kTruncatingDivision, kFloorDivision };

constexpr Rules kRealDivision{kExact,
                              {rule::dtypes("@inputs", kCoreReals), kRealScalars, kAnyOut, kCastableWithScalar}};
constexpr ChipDTypes kFmodResults{.any = kCoreReals, .chips = kCoreArithmetic - DTypeSet{DType::kI16}};
constexpr ChipDTypes kRemainderResults{.any = kCoreReals, .chips = kFloats | kIndices};
constexpr Rules kFmod{kExact,
                      {rule::dtypes("@inputs", kCoreReals), kRealScalars, outFor(kFmodResults), kCastableWithScalar,
                       rule::promoteTo("@inputs @scalars", kFmodResults).on(kChips)}};
constexpr Rules kRemainder{kExact,
                           {rule::dtypes("@inputs", kCoreReals), kRealScalars, outFor(kRemainderResults),
                            kCastableWithScalar, rule::promoteTo("@inputs @scalars", kRemainderResults).on(kChips)}};
constexpr Rules kDivisionByMode{
    kExact,
    {rule::dtypes("@inputs", kCore), kAnyOut, kCastableOut, rule::range("mode", kTrueDivision, kFloorDivision)}};

// The rest of what Div and Divs refuse, which the other modes take.
void checkTrueDivision(Graph& g, Input self, Side other, Output out) {
  if (g.chip() == Chip::k950) require::dtypeIn(kInexact, out);
  require::plainFormat(self, other.tensor != nullptr ? *other.tensor : self, out);
  if (other.scalar == nullptr) return;
  require::dtypeIn(kCore, *other.scalar);
  if (g.chip() == Chip::k950) require::castable(require::promotable(self, *other.scalar), out);
}

OperandPair dividendAndDivisor(OperandPair loaded, Side self, Side other) {
  if (other.scalar != nullptr && !isFloating(loaded.a.dtype()) && other.scalar->real() == 0) {
    refuse("{} is 0, but must not be, since it divides integers", other.scalar->name());
  }
  return unwrapped(loaded, self, other);
}

void storeWholeQuotient(Graph& g, int mode, Side self, Side other, Output out) {
  const auto [a, b] = dividendAndDivisor(wideOperands(g, self, other, out), self, other);
  g.store(mode == kFloorDivision && a.dtype() != DType::kBool ? floorDivide(a, b) : trunc(a / b), out);
}

void storeFmod(Graph& g, Side self, Side other, Output out) {
  const auto [a, b] = dividendAndDivisor(operands(g, self, other, out), self, other);
  g.store(a % b, out);
}

void storeRemainder(Graph& g, Side self, Side other, Output out) {
  const auto [a, b] = dividendAndDivisor(operands(g, self, other, out), self, other);
  g.store(remainder(a, b), out);
}

}  // namespace

extern constexpr Rules aclnnDivModRules = kDivisionByMode;
void aclnnDivMod(Graph& g, Input self, Input other, int mode, Output out) {
  if (mode == kTrueDivision) {
    checkTrueDivision(g, self, other, out);
    return aclnnDiv(g, self, other, out);
  }
  require::dtypeIn(kCoreReals, self, other);
  storeWholeQuotient(g, mode, self, other, out);
}
void aclnnInplaceDivMod(Graph& g, Output selfRef, Input other, int mode) {
  aclnnDivMod(g, selfRef, other, mode, selfRef);
}

extern constexpr Rules aclnnDivModsRules = kDivisionByMode;
void aclnnDivMods(Graph& g, Input self, ScalarInput other, int mode, Output out) {
  if (mode == kTrueDivision) {
    checkTrueDivision(g, self, other, out);
    return aclnnDivs(g, self, other, out);
  }
  require::dtypeIn(kReals, self, other);
  require::castable(require::promotable(self, other), out);
  storeWholeQuotient(g, mode, self, other, out);
}
void aclnnInplaceDivMods(Graph& g, Output selfRef, ScalarInput other, int mode) {
  aclnnDivMods(g, selfRef, other, mode, selfRef);
}

extern constexpr Rules aclnnFloorDivideRules = kRealDivision;
void aclnnFloorDivide(Graph& g, Input self, Input other, Output out) {
  storeWholeQuotient(g, kFloorDivision, self, other, out);
}
void aclnnInplaceFloorDivide(Graph& g, Output selfRef, Input other) { aclnnFloorDivide(g, selfRef, other, selfRef); }

extern constexpr Rules aclnnFloorDividesRules = kRealDivision;
void aclnnFloorDivides(Graph& g, Input self, ScalarInput other, Output out) {
  storeWholeQuotient(g, kFloorDivision, self, other, out);
}
void aclnnInplaceFloorDivides(Graph& g, Output selfRef, ScalarInput other) {
  aclnnFloorDivides(g, selfRef, other, selfRef);
}

extern constexpr Rules aclnnFmodTensorRules = kFmod;
void aclnnFmodTensor(Graph& g, Input self, Input other, Output out) { storeFmod(g, self, other, out); }
void aclnnInplaceFmodTensor(Graph& g, Output selfRef, Input other) { aclnnFmodTensor(g, selfRef, other, selfRef); }

extern constexpr Rules aclnnFmodScalarRules = kFmod;
void aclnnFmodScalar(Graph& g, Input self, ScalarInput other, Output out) { storeFmod(g, self, other, out); }

extern constexpr Rules aclnnInplaceFmodScalarRules{
    kExact, {rule::dtypes("selfRef", kFmodResults), kRealScalars, kCastableWithScalar}};
void aclnnInplaceFmodScalar(Graph& g, Output selfRef, ScalarInput other) {
  aclnnFmodScalar(g, selfRef, other, selfRef);
}

extern constexpr Rules aclnnRemainderTensorTensorRules = kRemainder;
void aclnnRemainderTensorTensor(Graph& g, Input self, Input other, Output out) { storeRemainder(g, self, other, out); }
void aclnnInplaceRemainderTensorTensor(Graph& g, Output selfRef, Input other) {
  aclnnRemainderTensorTensor(g, selfRef, other, selfRef);
}

extern constexpr Rules aclnnRemainderTensorScalarRules = kRemainder;
void aclnnRemainderTensorScalar(Graph& g, Input self, ScalarInput other, Output out) {
  storeRemainder(g, self, other, out);
}

extern constexpr Rules aclnnInplaceRemainderTensorScalarRules{
    kExact, {rule::dtypes("selfRef", kRemainderResults), kRealScalars, kCastableWithScalar}};
void aclnnInplaceRemainderTensorScalar(Graph& g, Output selfRef, ScalarInput other) {
  aclnnRemainderTensorScalar(g, selfRef, other, selfRef);
}

extern constexpr Rules aclnnRemainderScalarTensorRules = kRemainder;
void aclnnRemainderScalarTensor(Graph& g, ScalarInput self, Input other, Output out) {
  storeRemainder(g, self, other, out);
}

extern constexpr Rules aclnnGcdRules{
    kExact,
    {rule::dtypes("@inputs", kCoreReals - kFloats), outFor({.any = kCoreReals, .chips = kIntegers}), kCastableOut,
     rule::promoteTo("@inputs", kIndices | DTypeSet{DType::kI16}).on(k910B),
     rule::promoteTo("@inputs", kIntegers - kLargeUnsigned).on(k950)}};
void aclnnGcd(Graph& g, Input self, Input other, Output out) {
  const auto [a, b] = operands(g, self, other, out);
  g.store(pointwise(FOOTHILL_OP_GCD, {a, b}), out);
}

}  // namespace foothill::ops
