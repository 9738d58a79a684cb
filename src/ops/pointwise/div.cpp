#include "ops/pointwise/div.h"

#include <cmath>

#include "ops/pointwise/halves.h"
#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

// Elsewhere only the operands need be castable to out, so it may be an integer.
constexpr Rule kQuotientOut = rule::dtypes("out", {.any = kNumbers, .ascend950 = kInexact});

DType quotientType(DType operands) { return isFloating(operands) || isComplex(operands) ? operands : DType::kF32; }

// Whether F32 would lose a divisor or its reciprocal, to infinity or among the subnormals.
bool escapesSingle(double divisor) {
  return std::isfinite(divisor) && divisor != 0 && std::abs(std::log2(std::fabs(divisor))) > 126;
}

}  // namespace

extern constexpr Rules aclnnDivRules{
    kExact, {rule::dtypes("@inputs", kCore), kQuotientOut, kCastableOut, rule::plainFormat("@inputs @outputs")}};
void aclnnDiv(Graph& g, Input self, Input other, Output out) {
  const DType common = quotientType(require::promotable(self, other));
  require::broadcastsTo(out, self, other);
  if (out.empty()) return;

  const Value dividend = g.load(self, common);
  g.store(dividend / g.load(other, common), out);
}

void aclnnInplaceDiv(Graph& g, Output selfRef, Input other) { aclnnDiv(g, selfRef, other, selfRef); }

extern constexpr Rules aclnnDivsRules{kExact,
                                      {rule::dtypes("self other", kCore), kQuotientOut, kCastableOut,
                                       rule::castable("self other out").on(k950), rule::plainFormat("self out")}};
void aclnnDivs(Graph& g, Input self, ScalarInput other, Output out) {
  // A complex scalar keeps its width here. A 16-bit quotient is left in F32.
  const DType common = promote(quotientType(self.dtype()), isComplex(other.dtype()) ? other.dtype() : DType::kF32);
  require::sameShape(out, self);
  if (out.empty()) return;

  if (common == DType::kF32 && escapesSingle(other.real())) {
    return g.store(cast(g.load(self, DType::kF64) / other, common), out);
  }
  const Value x = common == DType::kF32 ? loadAsF32(g, self, out) : g.load(self, common);
  const bool multiplies = kSingleOrHalf.contains(self.dtype()) && isFloating(other.dtype());
  g.store(multiplies ? x * (1 / other.real()) : x / other, out);
}

void aclnnInplaceDivs(Graph& g, Output selfRef, ScalarInput other) { aclnnDivs(g, selfRef, other, selfRef); }

}  // namespace foothill::ops
