// Transcendental functions: a node, or a formula over nodes that loses few digits anywhere.
#include <limits>
#include <numbers>

#include "math/complex.h"

namespace foothill {
namespace {

// Past this, exp overflows F32 before sinh and cosh do.
constexpr double kExpLimit = 80;
// Past this, adding 1 to a square changes nothing even in F64.
constexpr double kSquareLimit = 0x1p28;

Value halfExp(Value x) {
  const Value root = exp(0.5 * x);
  return 0.5 * root * root;
}

Value nodeOrComplex(FoothillOp op, Value (*ofComplex)(Value), Value x) {
  return isComplex(x.dtype()) ? ofComplex(x) : pointwise(op, {x});
}

Value logToBase(FoothillOp op, double logOfBase, Value x) {
  if (!isComplex(x.dtype())) return pointwise(op, {x});
  const Value natural = log(x);
  return makeComplex(realPart(natural) / logOfBase, imaginaryPart(natural) / logOfBase);
}

// A composite that F32 has, and F16 and BF16 through it.
Value inSingles(FoothillOp op, Value x, Value (*definition)(Value)) {
  const Value y = wide(x);
  const auto formula = [&] { return definition(y); };
  return cast(y.dtype() == DType::kF32 ? composite(op, {y}, {y.dtype(), y.shape()}, {}, formula) : formula(),
              x.dtype());
}

// Winitzki's approximation has two or three digits, and each step of Halley's method triples them.
Value erfinvByFormula(Value x) {
  constexpr double kShape = 0.147;
  const Value size = abs(wide(x));
  const Value isSmall = size < 0.5;
  const Value complement = 1 - size;
  const Value logarithm = where(isSmall, log1p(-square(size)), log(complement * (1 + size)));
  const Value middle = 2 / (std::numbers::pi * kShape) + 0.5 * logarithm;
  const Value spread = logarithm / -kShape;
  Value root = sqrt(spread / (sqrt(square(middle) + spread) + middle));
  for (int step = x.dtype() == DType::kF64 ? 3 : 2; step > 0; --step) {
    const Value error = where(isSmall, erf(root) - size, complement - erfc(root));
    const Value newton = error * exp(square(root)) * (0.5 / std::numbers::inv_sqrtpi);
    root = root - newton / (1 + root * newton);
  }
  return cast(copySign(where(equal(size, 1), std::numeric_limits<double>::infinity(), root), x), x.dtype());
}

}  // namespace

Value rsqrt(Value x) { return cast(1 / sqrt(wide(x)), x.dtype()); }

Value pow(const Term& a, const Term& b) {
  const WidePair in = widePair(a, b);
  if (isComplex(in.dtype)) return complexPow(in.a, in.b);
  return cast(pointwise(isFloating(in.dtype) ? FOOTHILL_OP_POW : FOOTHILL_OP_INTEGER_POW, {in.a, in.b}), in.dtype);
}

Value exp(Value x) { return nodeOrComplex(FOOTHILL_OP_EXP, complexExp, x); }
Value log(Value x) { return nodeOrComplex(FOOTHILL_OP_LOG, complexLog, x); }
Value log2(Value x) { return logToBase(FOOTHILL_OP_LOG2, std::numbers::ln2, x); }
Value log10(Value x) { return logToBase(FOOTHILL_OP_LOG10, std::numbers::ln10, x); }
Value tanh(Value x) { return nodeOrComplex(FOOTHILL_OP_TANH, complexTanh, x); }

Value sin(Value x) {
  return isComplex(x.dtype()) ? partsExchanged(sinh(partsExchanged(x))) : pointwise(FOOTHILL_OP_SIN, {x});
}

Value cos(Value x) {
  return isComplex(x.dtype()) ? conjugate(cosh(partsExchanged(x))) : pointwise(FOOTHILL_OP_COS, {x});
}

Value tan(Value x) {
  return isComplex(x.dtype()) ? partsExchanged(tanh(partsExchanged(x))) : pointwise(FOOTHILL_OP_TAN, {x});
}

Value sinh(Value x) {
  if (isComplex(x.dtype())) return complexSinh(x);
  const Value size = abs(wide(x));
  const Value grown = expm1(size);
  const Value result = where(size > kExpLimit, halfExp(size), 0.5 * (grown + grown / (grown + 1)));
  return cast(copySign(result, x), x.dtype());
}

Value cosh(Value x) {
  if (isComplex(x.dtype())) return complexCosh(x);
  const Value size = abs(wide(x));
  const Value grown = exp(size);
  return cast(where(size > kExpLimit, halfExp(size), 0.5 * (grown + 1 / grown)), x.dtype());
}

Value asinh(Value x) {
  if (isComplex(x.dtype())) return complexAsinh(x);
  const Value size = abs(wide(x));
  const Value squared = square(size);
  const Value moderate = log1p(size + squared / (1 + sqrt(1 + squared)));
  return cast(copySign(where(size > kSquareLimit, log(size) + std::numbers::ln2, moderate), x), x.dtype());
}

Value acosh(Value x) {
  if (isComplex(x.dtype())) return complexAcosh(x);
  const Value y = wide(x);
  const Value excess = y - 1;
  const Value moderate = log1p(excess + sqrt(excess) * sqrt(y + 1));
  return cast(where(y > kSquareLimit, log(y) + std::numbers::ln2, moderate), x.dtype());
}

Value atanh(Value x) {
  if (isComplex(x.dtype())) return complexAtanh(x);
  const Value size = abs(wide(x));
  return cast(copySign(0.5 * log1p(2 * size / (1 - size)), x), x.dtype());
}

Value exp2(Value x) {
  return inSingles(FOOTHILL_OP_EXP2, x, [](Value y) { return pow(2, y); });
}

Value erfinv(Value x) { return inSingles(FOOTHILL_OP_ERFINV, x, erfinvByFormula); }

// The asymptotic series from 10 up, which the recurrence and for a negative x the reflection formula lead to.
Value digamma(Value x) {
  constexpr int kSteps = 10;
  constexpr double kSeries[] = {1.0 / 12, -691.0 / 32760, 1.0 / 132, -1.0 / 240, 1.0 / 252, -1.0 / 120, 1.0 / 12};
  const Value y = wide(x);
  const Value reflects = y < 0;
  const Value start = where(reflects, 1 - y, y);
  const Value far = start + kSteps;
  const Value inverseSquare = 1 / square(far);
  Value series = x.graph->constant(0.0, y.dtype());
  for (const double coefficient : kSeries) series = (series + coefficient) * inverseSquare;
  Value deficit = series + 0.5 / far;
  for (int step = kSteps - 1; step > 0; --step) deficit = deficit + 1 / (start + step);
  const Value direct = log(far) - deficit - 1 / start;

  const Value fraction = y - round(y);
  const Value reflected = direct - std::numbers::pi / tan(std::numbers::pi * fraction);
  const Value ofNegative = where(equal(fraction, 0), std::numeric_limits<double>::quiet_NaN(), reflected);
  return cast(where(reflects, ofNegative, direct), x.dtype());
}

Value atan(Value x) {
  return inSingles(FOOTHILL_OP_ATAN, x, [](Value y) { return atan2(y, 1); });
}

Value hypot(Value a, Value b) {
  const Value x = abs(wide(a));
  const Value y = abs(wide(b));
  const Value longer = maximum(x, y);
  const Value length = where(equal(longer, 0), 0, longer * sqrt(1 + square(minimum(x, y) / longer)));
  return cast(where(isInfinite(x) | isInfinite(y), std::numeric_limits<double>::infinity(), length), a.dtype());
}

Value logAddExp(Value a, Value b) {
  const WidePair in = widePair(a, b);
  // Equal infinities have no difference.
  const Value gap = where(equal(in.a, in.b), 0, abs(in.a - in.b));
  return cast(maximum(in.a, in.b) + log1p(exp(-gap)), in.dtype);
}

Value xLogY(Value x, Value y) {
  const WidePair in = widePair(x, y);
  return cast(where(equal(in.a, 0) & equal(in.b, in.b), 0, in.a * log(in.b)), in.dtype);
}

}  // namespace foothill
