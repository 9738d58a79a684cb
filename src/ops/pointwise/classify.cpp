// Which elements are finite, infinite or close, and replacing those that are not finite.
#include <limits>

#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr double kInfinite = std::numeric_limits<double>::infinity();

constexpr Rule kBoolOut = rule::dtypes("out", DTypeSet{DType::kBool});

Value isInfinityOf(Value x, double infinity) { return isFloating(x.dtype()) ? equal(x, infinity) : isInfinite(x); }

}  // namespace

extern constexpr Rules aclnnIsFiniteRules{kExact, {rule::dtypes("@inputs", kNumbers), kBoolOut}};
void aclnnIsFinite(Graph& g, Input self, Output out) { g.store(isFinite(testedOperand(g, self, out)), out); }

extern constexpr Rules aclnnIsInfRules{kExact, {rule::dtypes("@inputs", kNumbers), kBoolOut}};
void aclnnIsInf(Graph& g, Input x, Output out) { g.store(isInfinite(testedOperand(g, x, out)), out); }

extern constexpr Rules aclnnIsPosInfRules{kExact, {rule::dtypes("@inputs", kReals), kBoolOut}};
void aclnnIsPosInf(Graph& g, Input self, Output out) {
  g.store(isInfinityOf(testedOperand(g, self, out), kInfinite), out);
}

extern constexpr Rules aclnnIsNegInfRules{kExact, {rule::dtypes("@inputs", kReals), kBoolOut}};
void aclnnIsNegInf(Graph& g, Input self, Output out) {
  g.store(isInfinityOf(testedOperand(g, self, out), -kInfinite), out);
}

extern constexpr Rules aclnnIsCloseRules{
    kExact, {rule::dtypes("@inputs", {.any = kCore, .chips = kCoreReals}), kBoolOut, rule::range("rtol atol", 0)}};
void aclnnIsClose(Graph& g, Input self, Input other, double rtol, double atol, bool equalNan, Output out) {
  const DType common = require::promotable(self, other);
  require::broadcastsTo(out, self, other);

  const DType dtype = (kFloats | kComplex).contains(common) ? widened(common) : DType::kF64;
  const Value a = g.load(self, dtype);
  const Value b = g.load(other, dtype);
  const Value error = abs(a - b);
  const Value close = equal(a, b) | (isFinite(error) & (error <= atol + rtol * abs(b)));
  g.store(equalNan ? close | (isNaN(a) & isNaN(b)) : close, out);
}

extern constexpr Rules aclnnNanToNumRules{kExact,
                                          {rule::dtypes("@inputs", kRealsButDoubleOnChips), kAnyOut, kCastableOut}};
void aclnnNanToNum(Graph& g, Input self, float nan, float posinf, float neginf, Output out) {
  const Value x = operand(g, self, out);
  if (!isFloating(x.dtype())) return g.store(x, out);
  g.store(where(isNaN(x), nan, where(equal(x, kInfinite), posinf, where(equal(x, -kInfinite), neginf, x))), out);
}
void aclnnInplaceNanToNum(Graph& g, Output selfRef, float nan, float posinf, float neginf) {
  aclnnNanToNum(g, selfRef, nan, posinf, neginf, selfRef);
}

}  // namespace foothill::ops
