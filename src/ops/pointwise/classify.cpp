// Which elements are finite, infinite or close, and replacing those that are not finite.
#include <limits>

#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr double kInfinite = std::numeric_limits<double>::infinity();

Value classified(Graph& g, DTypeSet dtypes, Input self, Output out) {
  require::dtypeIn({DType::kBool}, out);
  return testedOperand(g, takes(dtypes), self, out);
}

Value isInfinityOf(Value x, double infinity) { return isFloating(x.dtype()) ? equal(x, infinity) : isInfinite(x); }

}  // namespace

void aclnnIsFinite(Graph& g, Input self, Output out) { g.store(isFinite(classified(g, kNumbers, self, out)), out); }

void aclnnIsInf(Graph& g, Input x, Output out) { g.store(isInfinite(classified(g, kNumbers, x, out)), out); }

void aclnnIsPosInf(Graph& g, Input self, Output out) {
  g.store(isInfinityOf(classified(g, kReals, self, out), kInfinite), out);
}

void aclnnIsNegInf(Graph& g, Input self, Output out) {
  g.store(isInfinityOf(classified(g, kReals, self, out), -kInfinite), out);
}

void aclnnIsClose(Graph& g, Input self, Input other, double rtol, double atol, bool equalNan, Output out) {
  require::dtypeIn(takes(kCore, kCoreReals)[g.chip()], self, other);
  require::dtypeIn({DType::kBool}, out);
  const DType common = require::promotable(self, other);
  require::broadcastsTo(out, self, other);
  if (!(rtol >= 0 && atol >= 0)) refuse("rtol and atol are {} and {}, but must be 0 or more", rtol, atol);

  const DType dtype = (kFloats | kComplex).contains(common) ? widened(common) : DType::kF64;
  const Value a = g.load(self, dtype);
  const Value b = g.load(other, dtype);
  const Value error = abs(a - b);
  const Value close = equal(a, b) | (isFinite(error) & (error <= atol + rtol * abs(b)));
  g.store(equalNan ? close | (isNaN(a) & isNaN(b)) : close, out);
}

void aclnnNanToNum(Graph& g, Input self, float nan, float posinf, float neginf, Output out) {
  const Value x = operand(g, takes(kCoreReals, kCoreReals - DTypeSet{DType::kF64}), self, out);
  if (!isFloating(x.dtype())) return g.store(x, out);
  g.store(where(isNaN(x), nan, where(equal(x, kInfinite), posinf, where(equal(x, -kInfinite), neginf, x))), out);
}
void aclnnInplaceNanToNum(Graph& g, Output selfRef, float nan, float posinf, float neginf) {
  aclnnNanToNum(g, selfRef, nan, posinf, neginf, selfRef);
}

}  // namespace foothill::ops
