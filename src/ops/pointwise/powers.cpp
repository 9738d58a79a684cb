// Powers, and other functions of two arguments.
#include <numbers>

#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr ChipDTypes kSquared{.any = kCore, .chips = kSingleOrHalf | kIndices};
constexpr Rules kPower{kFunction, {rule::dtypes("@inputs", kCore), kAnyOut, kCastableWithScalar}};
constexpr Rules kLogOfSum{kFunction,
                          {rule::dtypes("@inputs", {.any = kReals, .ascend910B = kReals - kDouble}), kInexactOut}};
constexpr Rules kXLogY{kFunction, {rule::dtypes("@inputs", kRealsButDoubleOnChips), kRealScalars, kInexactOut}};

void storePower(Graph& g, Side base, Side exponent, Output out) {
  const auto [a, b] = unwrapped(wideOperands(g, base, exponent, out), base, exponent);
  g.store(pow(a, b), out);
}

// Absent unless a few products or a root give it, as in PyTorch.
Value simplePower(Value x, double exponent) {
  if (exponent == 1) return x;
  if (exponent == 2) return square(x);
  const Value y = wide(x);
  if (exponent == 3) return square(y) * y;
  if (exponent == 0.5) return sqrt(x);
  if (exponent == -0.5) return rsqrt(x);
  if (exponent == -1) return 1 / x;
  return exponent == -2 ? 1 / square(y) : Value();
}

void storeXLogY(Graph& g, Side self, Side other, Output out) {
  const auto [x, y] = floatingOperands(g, self, other, out);
  g.store(xLogY(x, y), out);
}

}  // namespace

extern constexpr Rules aclnnPowTensorTensorRules = kPower;
void aclnnPowTensorTensor(Graph& g, Input self, Input exponent, Output out) { storePower(g, self, exponent, out); }
void aclnnInplacePowTensorTensor(Graph& g, Output self, Input exponent) {
  aclnnPowTensorTensor(g, self, exponent, self);
}

extern constexpr Rules aclnnPowScalarTensorRules = kPower;
void aclnnPowScalarTensor(Graph& g, ScalarInput self, Input exponent, Output out) {
  storePower(g, self, exponent, out);
}

extern constexpr Rules aclnnPowTensorScalarRules = kPower;
void aclnnPowTensorScalar(Graph& g, Input self, ScalarInput exponent, Output out) {
  const OperandPair loaded = operands(g, self, exponent, out);
  const Value x = loaded.a;
  if (isFloating(x.dtype()) || isComplex(x.dtype())) {
    const Value base = x.dtype() == out.dtype() ? x : wide(x);
    const Value simple = exponent.imaginary() == 0 ? simplePower(base, exponent.real()) : Value();
    return g.store(simple ? simple : pow(base, Term(exponent)), out);
  }
  if (exponent.real() < 0) {
    refuse("exponent is {}, but must not be negative, since the result is {}", exponent.real(), x.dtype());
  }
  const auto [a, b] = unwrapped(loaded, self, exponent);
  g.store(exponent.real() == 2 ? square(x) : cast(pow(a, b), x.dtype()), out);
}
void aclnnInplacePowTensorScalar(Graph& g, Output self, ScalarInput exponent) {
  aclnnPowTensorScalar(g, self, exponent, self);
}

extern constexpr Rules aclnnSquareRules{kExact, {rule::dtypes("@inputs", kSquared), outFor(kSquared), kCastableOut}};
void aclnnSquare(Graph& g, Input self, Output out) { g.store(square(operand(g, self, out)), out); }

extern constexpr Rules aclnnAtan2Rules{kFunction, {rule::dtypes("@inputs", kCoreReals), kInexactOut}};
void aclnnAtan2(Graph& g, Input self, Input other, Output out) {
  const auto [y, x] = floatingOperands(g, self, other, out);
  g.store(atan2(y, x), out);
}
void aclnnInplaceAtan2(Graph& g, Output selfRef, Input other) { aclnnAtan2(g, selfRef, other, selfRef); }

extern constexpr Rules aclnnLogAddExpRules = kLogOfSum;
void aclnnLogAddExp(Graph& g, Input self, Input other, Output out) {
  const auto [a, b] = floatingOperands(g, self, other, out);
  g.store(logAddExp(a, b), out);
}

extern constexpr Rules aclnnLogAddExp2Rules = kLogOfSum;
void aclnnLogAddExp2(Graph& g, Input self, Input other, Output out) {
  const auto [a, b] = floatingOperands(g, self, other, out);
  const Value gap = where(equal(a, b), 0, abs(a - b));
  g.store(maximum(a, b) + log1p(exp2(-gap)) * std::numbers::log2e, out);
}

extern constexpr Rules aclnnXLogYTensorRules = kXLogY;
void aclnnXLogYTensor(Graph& g, Input self, Input other, Output out) { storeXLogY(g, self, other, out); }
void aclnnInplaceXLogYTensor(Graph& g, Output selfRef, Input other) { aclnnXLogYTensor(g, selfRef, other, selfRef); }

extern constexpr Rules aclnnXLogYScalarOtherRules = kXLogY;
void aclnnXLogYScalarOther(Graph& g, Input self, ScalarInput other, Output out) { storeXLogY(g, self, other, out); }
void aclnnInplaceXLogYScalarOther(Graph& g, Output selfRef, ScalarInput other) {
  aclnnXLogYScalarOther(g, selfRef, other, selfRef);
}

extern constexpr Rules aclnnXLogYScalarSelfRules = kXLogY;
void aclnnXLogYScalarSelf(Graph& g, ScalarInput self, Input other, Output out) { storeXLogY(g, self, other, out); }

extern constexpr Rules aclnnXlog1pyRules{kFunction,
                                         {rule::dtypes("@inputs", kRealsButDoubleOnChips), kInexactOut,
                                          rule::promoteTo("@inputs", kSingleOrHalf).on(kChips)}};
void aclnnXlog1py(Graph& g, Input x, Input y, Output z) {
  const auto [a, b] = floatingOperands(g, x, y, z);
  g.store(where(equal(a, 0) & equal(b, b), 0, a * log1p(b)), z);
}

}  // namespace foothill::ops
