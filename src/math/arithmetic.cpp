// Signs, roundings and quotients, composed from elementwise nodes.
#include <limits>

#include "math/pointwise.h"

namespace foothill {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();

Value rounded(FoothillOp op, Value x) { return isFloating(x.dtype()) ? pointwise(op, {x}) : x; }

// Whether a quotient that was truncated, leaving `rest`, lies above its floor.
Value overshoots(Value rest, Value divisor) { return notEqual(rest, 0) & ((rest < 0) ^ (divisor < 0)); }

}  // namespace

Value abs(Value x) {
  return isComplex(x.dtype()) ? hypot(realPart(x), imaginaryPart(x)) : pointwise(FOOTHILL_OP_ABS, {x});
}

Value sign(Value x) {
  if (isFloating(x.dtype())) return where(x > 0, 1, where(x < 0, -1, x.graph->constant(0, x.dtype())));
  if (!isComplex(x.dtype())) return cast(x > 0, x.dtype()) - cast(x < 0, x.dtype());
  const Value size = abs(x);
  return where(equal(size, 0), 0, makeComplex(realPart(x) / size, imaginaryPart(x) / size));
}

Value floor(Value x) { return rounded(FOOTHILL_OP_FLOOR, x); }
Value ceil(Value x) { return rounded(FOOTHILL_OP_CEIL, x); }
Value trunc(Value x) { return rounded(FOOTHILL_OP_TRUNC, x); }
Value round(Value x) { return rounded(FOOTHILL_OP_ROUND, x); }

Value floorDivide(const Term& a, const Term& b) {
  const WidePair in = widePair(a, b);
  const Value rest = in.a % in.b;
  const Value excess = cast(overshoots(rest, in.b), rest.dtype());
  const Value quotient = in.a / in.b;
  if (!isFloating(in.dtype)) return quotient - excess;
  // The quotient may have been rounded up to a whole number. Without the rest it is one, but for rounding.
  const Value nearlyWhole = (in.a - rest) / in.b - excess;
  const Value below = floor(nearlyWhole);
  const Value whole = where(nearlyWhole - below > 0.5, below + 1, below);
  return cast(where(equal(in.b, 0), quotient, copySign(whole, quotient)), in.dtype);
}

Value remainder(const Term& a, const Term& b) {
  const WidePair in = widePair(a, b);
  const Value rest = in.a % in.b;
  return cast(where(overshoots(rest, in.b), rest + in.b, rest), in.dtype);
}

Value isFinite(Value x) {
  if (isComplex(x.dtype())) return isFinite(realPart(x)) & isFinite(imaginaryPart(x));
  return isFloating(x.dtype()) ? abs(x) < kEndless : equal(x, x);
}

Value isInfinite(Value x) {
  if (isComplex(x.dtype())) return isInfinite(realPart(x)) | isInfinite(imaginaryPart(x));
  return isFloating(x.dtype()) ? equal(abs(x), kEndless) : notEqual(x, x);
}

Value signBit(Value x) {
  if (!isFloating(x.dtype())) return x < 0;
  if (isHalf(x.dtype())) return bitcast(x, DType::kI16) < 0;
  return bitcast(x, x.dtype() == DType::kF32 ? DType::kI32 : DType::kI64) < 0;
}

Value copySign(Value magnitude, Value sign) {
  const Value size = abs(magnitude);
  return where(signBit(sign), -size, size);
}

}  // namespace foothill
