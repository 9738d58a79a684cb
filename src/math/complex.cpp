#include "math/complex.h"

namespace foothill {
namespace {

struct ComplexParts {
  explicit ComplexParts(Value z) : x(realPart(z)), y(imaginaryPart(z)) {}
  Value x;
  Value y;
};

Value partOfComplex(FoothillOp op, Value z) {
  return pointwise(op, {z}, z.dtype() == DType::kC64 ? DType::kF32 : DType::kF64);
}

}  // namespace

Value makeComplex(Value real, Value imaginary) {
  return pointwise(FOOTHILL_OP_MAKE_COMPLEX, {wide(real), wide(imaginary)},
                   real.dtype() == DType::kF64 ? DType::kC128 : DType::kC64);
}

Value realPart(Value x) { return isComplex(x.dtype()) ? partOfComplex(FOOTHILL_OP_REAL_PART, x) : x; }

Value imaginaryPart(Value x) {
  return isComplex(x.dtype()) ? partOfComplex(FOOTHILL_OP_IMAGINARY_PART, x) : x.graph->constant(0.0, x.dtype());
}

Value conjugate(Value x) { return isComplex(x.dtype()) ? makeComplex(realPart(x), -imaginaryPart(x)) : x; }

Value partsExchanged(Value z) { return makeComplex(imaginaryPart(z), realPart(z)); }

Value complexExp(Value z) {
  const auto [x, y] = ComplexParts(z);
  const Value size = exp(x);
  return makeComplex(size * cos(y), where(equal(y, 0), y, size * sin(y)));
}

Value complexLog(Value z) {
  const auto [x, y] = ComplexParts(z);
  return makeComplex(log(hypot(x, y)), atan2(y, x));
}

Value complexPow(Value base, Value exponent) {
  const Value vanishes = equal(base, 0) & (realPart(exponent) > 0);
  return where(equal(exponent, 0), 1, where(vanishes, 0, exp(exponent * log(base))));
}

Value complexSinh(Value z) {
  const auto [x, y] = ComplexParts(z);
  return makeComplex(sinh(x) * cos(y), where(equal(y, 0), y, cosh(x) * sin(y)));
}

Value complexCosh(Value z) {
  const auto [x, y] = ComplexParts(z);
  return makeComplex(cosh(x) * cos(y), where(equal(y, 0), y, sinh(x) * sin(y)));
}

// This and the inverse functions follow Kahan's "Branch cuts for complex elementary functions", where nothing cancels.
Value complexTanh(Value z) {
  const auto [x, y] = ComplexParts(z);
  const Value tangent = tan(y);
  const Value secantSquared = 1 + square(tangent);
  // Beyond 20 the result is 1 even in F64.
  const Value sine = sinh(clamp(x, -20, 20));
  const Value divisor = 1 + secantSquared * square(sine);
  return makeComplex(secantSquared * sqrt(1 + square(sine)) * sine / divisor, tangent / divisor);
}

Value complexAsinh(Value z) {
  const auto [x, y] = ComplexParts(z);
  const ComplexParts a(sqrt(makeComplex(1 - y, -x)));
  const ComplexParts b(sqrt(makeComplex(1 + y, x)));
  return makeComplex(asinh(a.x * b.y - a.y * b.x), atan2(y, a.x * b.x - a.y * b.y));
}

Value complexAcosh(Value z) {
  const auto [x, y] = ComplexParts(z);
  const ComplexParts a(sqrt(makeComplex(x - 1, y)));
  const ComplexParts b(sqrt(makeComplex(x + 1, y)));
  return makeComplex(asinh(a.x * b.x + a.y * b.y), 2 * atan2(a.y, b.x));
}

Value complexAtanh(Value z) {
  const auto [x, y] = ComplexParts(z);
  const Value size = abs(x);
  const Value real = 0.25 * log1p(4 * size / (square(1 - size) + square(y)));
  return makeComplex(copySign(real, x), 0.5 * atan2(2 * y, (1 - size) * (1 + size) - square(y)));
}

}  // namespace foothill
