// Complex numbers and their parts.
#include <numbers>

#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kComplex32{DType::kC32};
constexpr DTypeSet kHasParts = kCore | kComplex32;
constexpr DTypeSet kAbsOn950 = kHasParts - DTypeSet{DType::kC128};

// `part` must take a real number too.
void storePartOf(Graph& g, Input self, Value (*part)(Value), Output out) {
  const Value z = testedOperand(g, self, out);
  const Value result = part(z.dtype() == DType::kC32 ? cast(z, DType::kC64) : z);
  require::castable(result.dtype(), out);
  g.store(result, out);
}

Value argumentOf(Value z) {
  if (isComplex(z.dtype())) return atan2(imaginaryPart(z), realPart(z));
  const Value x = isFloating(z.dtype()) ? z : cast(z, DType::kF32);
  return where(isNaN(x), x, cast(x < 0, x.dtype()) * std::numbers::pi);
}

OperandPair coordinates(Graph& g, Input first, Input second, Output out) {
  if (first.dtype() != DType::kF16) require::dtypeIn(kComplex, out);
  require::broadcastsTo(out, first, second);
  return {g.loadWide(first), g.loadWide(second)};
}

}  // namespace

extern constexpr Rules aclnnAbsRules{
    kExact,
    {rule::dtypes("@inputs", {.any = kHasParts, .ascend910B = kAbsOn950 - kComplex32, .ascend950 = kAbsOn950}),
     kAnyOut}};
void aclnnAbs(Graph& g, Input self, Output out) { storePartOf(g, self, abs, out); }

extern constexpr Rules aclnnRealRules{
    kExact,
    {rule::dtypes("@inputs", {.any = kHasParts, .chips = kComplex | kComplex32 | DTypeSet{DType::kF16, DType::kF32}}),
     rule::dtypes("out", {.any = kNumbers, .chips = kInexact})}};
void aclnnReal(Graph& g, Input self, Output out) { storePartOf(g, self, realPart, out); }

extern constexpr Rules aclnnAngleV2Rules{
    kFunction,
    {rule::dtypes("@inputs", {.any = kHasParts, .chips = kCore - DTypeSet{DType::kF64, DType::kC128}}), kInexactOut}};
void aclnnAngleV2(Graph& g, Input x, Output out) { storePartOf(g, x, argumentOf, out); }

extern constexpr Rules aclnnComplexRules{
    kExact,
    {rule::dtypes("real", {.any = kFloats, .chips = kFloats - DTypeSet{DType::kBF16}}), rule::sameDType("real imag"),
     rule::dtypes("out", kComplex | kComplex32)}};
void aclnnComplex(Graph& g, Input real, Input imag, Output out) {
  const auto [x, y] = coordinates(g, real, imag, out);
  g.store(makeComplex(x, y), out);
}

extern constexpr Rules aclnnPolarRules{
    kFunction,
    {rule::dtypes("input", {.any = kFloats, .chips = {DType::kF32}}), rule::sameDType("input angle"),
     rule::dtypes("out", {.any = kComplex | kComplex32, .chips = kComplex})}};
void aclnnPolar(Graph& g, Input input, Input angle, Output out) {
  const auto [radius, turn] = coordinates(g, input, angle, out);
  g.store(makeComplex(radius * cos(turn), radius * sin(turn)), out);
}

}  // namespace foothill::ops
