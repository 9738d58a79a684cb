// Holding elements within limits.
#include "ops/common/scalars.h"
#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr ChipDTypes kClamped{.any = kCoreReals, .ascend910B = kCoreArithmetic};
constexpr Rules kScalarLimits{kExact, {rule::dtypes("self", kClamped), kRealScalars, outFor(kClamped), kCastableOut}};
constexpr Rules kTensorLimits{
    kExact,
    {rule::dtypes("self out", kClamped), rule::dtypes("clipValueMin clipValueMax max", kCoreReals), kCastableOut}};
constexpr Rules kExtremum{kExact,
                          {rule::dtypes("@inputs", {.any = kReals, .chips = kCoreReals}), kAnyOut, kCastableOut}};

// Integers that go to an integer `out` stay integers, in I64 unless their own dtype holds the limit.
DType typeBesideLimit(DType dtype, ScalarInput limit, Output out) {
  if (!limit || isFloating(dtype)) return dtype;
  if (isFloating(limit.dtype()) && !isInteger(out.dtype()))
    return out.dtype() == DType::kF64 ? DType::kF64 : DType::kF32;
  return limit.to(dtype).real() == limit.real() ? dtype : DType::kI64;
}

// Whether a limit can change an element of `dtype`. One that would push every element out of range is refused.
bool limitsAnything(OptionalScalar limit, Fit harmless, DType dtype, Output out) {
  if (!limit || fitOf(limit, dtype) == harmless) return false;
  requireFit(limit, dtype);
  if (fitOf(limit, out.dtype()) != harmless) requireFit(limit, out.dtype());
  return true;
}

void clampToScalars(Graph& g, Input self, OptionalScalar low, OptionalScalar high, Output out) {
  if (!low && !high) refuse("{} and {} are both null, but one limit is needed", low.name(), high.name());
  Value x = operand(g, self, out);
  x = cast(x, typeBesideLimit(typeBesideLimit(x.dtype(), low, out), high, out));
  require::castable(x.dtype(), out);
  if (limitsAnything(low, Fit::kBelow, x.dtype(), out)) x = maximum(x, Term(low));
  g.store(limitsAnything(high, Fit::kAbove, x.dtype(), out) ? minimum(x, Term(high)) : x, out);
}

void clampToTensors(Graph& g, Input self, OptionalInput low, OptionalInput high, Output out) {
  if (!low && !high) refuse("clipValueMin and clipValueMax are both null, but one limit is needed");
  const Operand& first = low ? low : high;
  const Operand& second = high ? high : low;
  const DType common = require::promotable(self, first, second);
  require::broadcastsTo(out, self, first, second);

  Value x = g.load(self, common);
  if (low) x = maximum(x, g.load(low, common));
  g.store(high ? minimum(x, g.load(high, common)) : x, out);
}

}  // namespace

extern constexpr Rules aclnnClampRules = kScalarLimits;
void aclnnClamp(Graph& g, Input self, OptionalScalar clipValueMin, OptionalScalar clipValueMax, Output out) {
  clampToScalars(g, self, clipValueMin, clipValueMax, out);
}

extern constexpr Rules aclnnClampMinRules = kScalarLimits;
void aclnnClampMin(Graph& g, Input self, ScalarInput clipValueMin, Output out) {
  clampToScalars(g, self, clipValueMin, NamedScalar("clipValueMax"), out);
}

extern constexpr Rules aclnnClampMaxRules = kScalarLimits;
void aclnnClampMax(Graph& g, Input self, ScalarInput clipValueMax, Output out) {
  clampToScalars(g, self, NamedScalar("clipValueMin"), clipValueMax, out);
}
void aclnnInplaceClampMax(Graph& g, Output selfRef, ScalarInput clipValueMax) {
  aclnnClampMax(g, selfRef, clipValueMax, selfRef);
}

extern constexpr Rules aclnnHardtanhRules = kScalarLimits;
void aclnnHardtanh(Graph& g, Input self, OptionalScalar clipValueMin, OptionalScalar clipValueMax, Output out) {
  clampToScalars(g, self, clipValueMin, clipValueMax, out);
}
void aclnnInplaceHardtanh(Graph& g, Output selfRef, OptionalScalar clipValueMin, OptionalScalar clipValueMax) {
  aclnnHardtanh(g, selfRef, clipValueMin, clipValueMax, selfRef);
}

extern constexpr Rules aclnnClampTensorRules = kTensorLimits;
void aclnnClampTensor(Graph& g, Input self, OptionalInput clipValueMin, OptionalInput clipValueMax, Output out) {
  clampToTensors(g, self, clipValueMin, clipValueMax, out);
}

extern constexpr Rules aclnnClampMinTensorRules = kTensorLimits;
void aclnnClampMinTensor(Graph& g, Input self, Input clipValueMin, Output out) {
  clampToTensors(g, self, clipValueMin, {}, out);
}
void aclnnInplaceClampMinTensor(Graph& g, Output selfRef, Input clipValueMin) {
  aclnnClampMinTensor(g, selfRef, clipValueMin, selfRef);
}

extern constexpr Rules aclnnClampMaxTensorRules = kTensorLimits;
void aclnnClampMaxTensor(Graph& g, Input self, Input max, Output out) { clampToTensors(g, self, {}, max, out); }
void aclnnInplaceClampMaxTensor(Graph& g, Output selfRef, Input max) { aclnnClampMaxTensor(g, selfRef, max, selfRef); }

extern constexpr Rules aclnnMaximumRules = kExtremum;
void aclnnMaximum(Graph& g, Input self, Input other, Output out) {
  const auto [a, b] = operands(g, self, other, out);
  g.store(maximum(a, b), out);
}

extern constexpr Rules aclnnMinimumRules = kExtremum;
void aclnnMinimum(Graph& g, Input self, Input other, Output out) {
  const auto [a, b] = operands(g, self, other, out);
  g.store(minimum(a, b), out);
}

}  // namespace foothill::ops
