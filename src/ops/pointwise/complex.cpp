// Complex numbers and their parts.
#include <numbers>

#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kComplex32{DType::kC32};
constexpr DTypeSet kHasParts = kCore | kComplex32;

// `part` must take a real number too.
void storePartOf(Graph& g, const Takes& dtypes, Input self, Value (*part)(Value), Output out) {
  const Value z = testedOperand(g, dtypes, self, out);
  const Value result = part(z.dtype() == DType::kC32 ? cast(z, DType::kC64) : z);
  require::castable(result.dtype(), out);
  g.store(result, out);
}

Value argumentOf(Value z) {
  if (isComplex(z.dtype())) return atan2(imaginaryPart(z), realPart(z));
  const Value x = isFloating(z.dtype()) ? z : cast(z, DType::kF32);
  return where(isNaN(x), x, cast(x < 0, x.dtype()) * std::numbers::pi);
}

OperandPair coordinates(Graph& g, DTypeSet onChips, Input first, Input second, Output out) {
  require::dtypeIn(takes(kFloats, onChips)[g.chip()], first);
  require::sameDType(second, first);
  require::dtypeIn(first.dtype() == DType::kF16 ? kComplex | kComplex32 : kComplex, out);
  require::broadcastsTo(out, first, second);
  return {g.loadWide(first), g.loadWide(second)};
}

}  // namespace

void aclnnAbs(Graph& g, Input self, Output out) {
  constexpr DTypeSet kOn950 = kHasParts - DTypeSet{DType::kC128};
  storePartOf(g, {.any = kHasParts, .ascend910B = kOn950 - kComplex32, .ascend950 = kOn950}, self, abs, out);
}

void aclnnReal(Graph& g, Input self, Output out) {
  storePartOf(g, takes(kHasParts, kComplex | kComplex32 | DTypeSet{DType::kF16, DType::kF32}), self, realPart, out);
}

void aclnnAngleV2(Graph& g, Input x, Output out) {
  storePartOf(g, takes(kHasParts, kCore - DTypeSet{DType::kF64, DType::kC128}), x, argumentOf, out);
}

void aclnnComplex(Graph& g, Input real, Input imag, Output out) {
  const auto [x, y] = coordinates(g, kFloats - DTypeSet{DType::kBF16}, real, imag, out);
  g.store(makeComplex(x, y), out);
}

void aclnnPolar(Graph& g, Input input, Input angle, Output out) {
  const auto [radius, turn] = coordinates(g, {DType::kF32}, input, angle, out);
  g.store(makeComplex(radius * cos(turn), radius * sin(turn)), out);
}

}  // namespace foothill::ops
