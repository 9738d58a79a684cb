#pragma once

#include <optional>
#include <type_traits>

#include "ir/graph.h"

// Elementwise nodes as expressions. Operands broadcast, and must share one dtype: nothing is promoted.
namespace foothill {

// A value, or a number that becomes a constant of the dtype of the value beside it; F32 beside F16 and BF16.
struct Term {
  Term(Value value) : value(value) {}             // NOLINT(google-explicit-constructor)
  Term(const Scalar& number) : number(number) {}  // NOLINT(google-explicit-constructor)
  template <class T>
  requires std::is_arithmetic_v<T> Term(T number)  // NOLINT(google-explicit-constructor)
      : number(std::is_integral_v<T> ? Scalar::ofInteger(static_cast<int64_t>(number))
                                     : Scalar::ofDouble(static_cast<double>(number))) {}

  Value value;
  std::optional<Scalar> number;
};

// A node whose output has the dtype of its inputs, or else `result`. At least one term is a value. Narrow
// dtypes that the node lacks go through F32 or I64.
Value pointwise(FoothillOp op, List<Term> terms, DType result = DType::kUndefined);

// Two terms for a formula of several nodes: F16 and BF16 as F32, and the dtype that they had.
struct WidePair {
  Value a;
  Value b;
  DType dtype;
};
WidePair widePair(const Term& a, const Term& b);

Value operator+(const Term& a, const Term& b);
Value operator-(const Term& a, const Term& b);
Value operator*(const Term& a, const Term& b);
Value operator/(const Term& a, const Term& b);  // not for U64
Value operator%(const Term& a, const Term& b);  // Fmod
Value operator-(Value x);

Value operator<(const Term& a, const Term& b);
Value operator<=(const Term& a, const Term& b);
inline Value operator>(const Term& a, const Term& b) { return b < a; }
inline Value operator>=(const Term& a, const Term& b) { return b <= a; }
Value equal(const Term& a, const Term& b);
Value notEqual(const Term& a, const Term& b);
inline Value isNaN(Value x) { return notEqual(x, x); }

Value operator&(const Term& a, const Term& b);
Value operator|(const Term& a, const Term& b);
Value operator^(const Term& a, const Term& b);
Value operator<<(const Term& a, const Term& b);
Value operator>>(const Term& a, const Term& b);
// Of BOOL, the opposite.
Value operator~(Value x);

// At least one of a and b is a value.
Value where(Value condition, const Term& a, const Term& b);
Value maximum(const Term& a, const Term& b);
Value minimum(const Term& a, const Term& b);
Value bitcast(Value x, DType dtype);

// ---- Arithmetic. F16 and BF16 are rounded once in each of these, and in the functions below.

inline Value square(Value x) { return x * x; }
// Of a complex number, real.
Value abs(Value x);
// -1, 0 or 1, and 0 for NaN; of a complex number, x / |x|.
Value sign(Value x);
// These leave integers as they are. `round` takes ties to even.
Value floor(Value x);
Value ceil(Value x);
Value trunc(Value x);
Value round(Value x);
// Toward minus infinity, and what that leaves, which has the sign of b. An integer divided by 0 gives 0 in both.
Value floorDivide(const Term& a, const Term& b);
Value remainder(const Term& a, const Term& b);
// `high` wins if the limits cross.
inline Value clamp(Value x, const Term& low, const Term& high) { return minimum(maximum(x, low), high); }

Value isFinite(Value x);
Value isInfinite(Value x);
Value signBit(Value x);
Value copySign(Value magnitude, Value sign);

// ---- Functions of floating and complex numbers

inline Value sqrt(Value x) { return pointwise(FOOTHILL_OP_SQRT, {x}); }
Value rsqrt(Value x);
// Also of integers.
Value pow(const Term& a, const Term& b);
Value exp(Value x);
Value log(Value x);
Value log2(Value x);
Value log10(Value x);
Value sin(Value x);
Value cos(Value x);
Value tan(Value x);
Value sinh(Value x);
Value cosh(Value x);
Value tanh(Value x);
Value asinh(Value x);
Value acosh(Value x);
Value atanh(Value x);
Value sigmoid(Value x);

// ---- Functions of floating numbers

Value exp2(Value x);
inline Value expm1(Value x) { return pointwise(FOOTHILL_OP_EXPM1, {x}); }
inline Value log1p(Value x) { return pointwise(FOOTHILL_OP_LOG1P, {x}); }
inline Value asin(Value x) { return pointwise(FOOTHILL_OP_ASIN, {x}); }
inline Value acos(Value x) { return pointwise(FOOTHILL_OP_ACOS, {x}); }
inline Value atan2(const Term& a, const Term& b) { return pointwise(FOOTHILL_OP_ATAN2, {a, b}); }
Value atan(Value x);
inline Value erf(Value x) { return pointwise(FOOTHILL_OP_ERF, {x}); }
inline Value erfc(Value x) { return pointwise(FOOTHILL_OP_ERFC, {x}); }
inline Value lgamma(Value x) { return pointwise(FOOTHILL_OP_LGAMMA, {x}); }
Value erfinv(Value x);
Value digamma(Value x);
Value hypot(Value a, Value b);
// log(exp(a) + exp(b))
Value logAddExp(Value a, Value b);
// x * log(y), but 0 if x is 0 and y is not NaN.
Value xLogY(Value x, Value y);

// ---- Activations

inline Value relu(Value x) { return maximum(x, 0); }
Value silu(Value x);
Value normalCdf(Value x);
Value gelu(Value x);
// The approximation of gelu by x * sigmoid(x * (kGeluLinear + kGeluCubic * x * x)).
Value geluTanh(Value x);
inline constexpr double kGeluLinear = 1.5957691216057308;  // 2 sqrt(2 / pi)
inline constexpr double kGeluCubic = kGeluLinear * 0.044715;
// That by x * sigmoid(kFastGeluSlope * x).
inline constexpr double kFastGeluSlope = 1.702;
// log(1 + exp(x))
Value softplus(Value x);
inline Value logSigmoid(Value x) { return -softplus(-x); }

// ---- Complex numbers, C64 and C128. A real number is its own real part and conjugate.

Value makeComplex(Value real, Value imaginary);
Value realPart(Value x);
Value imaginaryPart(Value x);
Value conjugate(Value x);

}  // namespace foothill
