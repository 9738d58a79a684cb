#pragma once

#include <optional>
#include <type_traits>

#include "graph/graph.h"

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

// A node whose output has the dtype of its inputs, or else `result`. At least one term is a value.
Value pointwise(FoothillOp op, List<Term> terms, DType result = DType::kUndefined);

Value operator+(const Term& a, const Term& b);
Value operator-(const Term& a, const Term& b);
Value operator*(const Term& a, const Term& b);
Value operator/(const Term& a, const Term& b);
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
Value pow(const Term& a, const Term& b);
Value atan2(const Term& a, const Term& b);
Value bitcast(Value x, DType dtype);

inline Value abs(Value x) { return pointwise(FOOTHILL_OP_ABS, {x}); }
inline Value floor(Value x) { return pointwise(FOOTHILL_OP_FLOOR, {x}); }
inline Value ceil(Value x) { return pointwise(FOOTHILL_OP_CEIL, {x}); }
inline Value trunc(Value x) { return pointwise(FOOTHILL_OP_TRUNC, {x}); }
inline Value round(Value x) { return pointwise(FOOTHILL_OP_ROUND, {x}); }
inline Value sqrt(Value x) { return pointwise(FOOTHILL_OP_SQRT, {x}); }
inline Value exp(Value x) { return pointwise(FOOTHILL_OP_EXP, {x}); }
inline Value expm1(Value x) { return pointwise(FOOTHILL_OP_EXPM1, {x}); }
inline Value log(Value x) { return pointwise(FOOTHILL_OP_LOG, {x}); }
inline Value log1p(Value x) { return pointwise(FOOTHILL_OP_LOG1P, {x}); }
inline Value sin(Value x) { return pointwise(FOOTHILL_OP_SIN, {x}); }
inline Value cos(Value x) { return pointwise(FOOTHILL_OP_COS, {x}); }
inline Value tanh(Value x) { return pointwise(FOOTHILL_OP_TANH, {x}); }
inline Value erf(Value x) { return pointwise(FOOTHILL_OP_ERF, {x}); }

}  // namespace foothill
