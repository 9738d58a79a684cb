#include "math/pointwise.h"

#include "base/error.h"

namespace foothill {
namespace {

constexpr size_t kMostTerms = 4;

Value modelAmong(FoothillOp op, List<Term> terms) {
  Value model;
  for (const Term& term : terms) {
    // An F32 constant may stand beside 16-bit floats.
    if (term.value && (!model || (model.data().constant != nullptr && isHalf(term.value.dtype())))) model = term.value;
  }
  if (!model || terms.size() > kMostTerms) fail(kStatusInternal, "{} needs 1 to {} values", opName(op), kMostTerms);
  return model;
}

// A number becomes a constant of `dtype`.
Value valueOf(FoothillOp op, const Term& term, Value model, DType dtype) {
  if (term.number) return model.graph->constant(*term.number, dtype);
  const bool fits = term.value && (term.value.dtype() == model.dtype() ||
                                   (term.value.data().constant != nullptr && term.value.dtype() == dtype));
  if (!fits) {
    fail(kStatusInternal, "{} was given {} beside {}", opName(op), term.value ? term.value.dtype() : DType::kUndefined,
         model.dtype());
  }
  return term.value;
}

#define FOOTHILL_CASE(number, upper, camel, ...) case FOOTHILL_OP_##upper:

// The dtype in which a node computes on inputs of `dtype`.
DType computedAs(FoothillOp op, DType dtype) {
  if (op == FOOTHILL_OP_EXP || op == FOOTHILL_OP_TANH) return dtype;
  const bool narrowInteger =
      (kCore - kFloats - kComplex).contains(dtype) || dtype == DType::kU16 || dtype == DType::kU32;
  switch (op) {
    case FOOTHILL_OP_DIV:
      return narrowInteger ? DType::kI64 : dtype;
    case FOOTHILL_OP_FMOD:
    case FOOTHILL_OP_INTEGER_POW:
    case FOOTHILL_OP_GCD:
      return narrowInteger ? DType::kI64 : widened(dtype);
      FOOTHILL_FUNCTION_OPS(FOOTHILL_CASE)
      return widened(dtype);
    default:
      return dtype;
  }
}

#undef FOOTHILL_CASE

}  // namespace

Value pointwise(FoothillOp op, List<Term> terms, DType result) {
  const Value model = modelAmong(op, terms);
  const DType dtype = model.dtype();
  const DType computed = computedAs(op, dtype);
  Value inputs[kMostTerms];
  for (size_t position = 0; position < terms.size(); ++position) {
    inputs[position] = valueOf(op, terms[position], model, widened(dtype));
    if (computed != dtype) inputs[position] = cast(inputs[position], computed);
  }
  if (result != DType::kUndefined) return model.graph->elementwise(op, {inputs, terms.size()}, result);
  return cast(model.graph->elementwise(op, {inputs, terms.size()}, computed), dtype);
}

WidePair widePair(const Term& a, const Term& b) {
  constexpr FoothillOp kOp = FOOTHILL_OP_CAST;
  const Value model = modelAmong(kOp, {a, b});
  const DType dtype = widened(model.dtype());
  return {wide(valueOf(kOp, a, model, dtype)), wide(valueOf(kOp, b, model, dtype)), model.dtype()};
}

Value operator+(const Term& a, const Term& b) { return pointwise(FOOTHILL_OP_ADD, {a, b}); }
Value operator-(const Term& a, const Term& b) { return pointwise(FOOTHILL_OP_SUB, {a, b}); }
Value operator*(const Term& a, const Term& b) { return pointwise(FOOTHILL_OP_MUL, {a, b}); }
Value operator/(const Term& a, const Term& b) { return pointwise(FOOTHILL_OP_DIV, {a, b}); }
Value operator%(const Term& a, const Term& b) { return pointwise(FOOTHILL_OP_FMOD, {a, b}); }
Value operator-(Value x) { return pointwise(FOOTHILL_OP_NEG, {x}); }

Value operator<(const Term& a, const Term& b) { return pointwise(FOOTHILL_OP_LESS, {a, b}, DType::kBool); }
Value operator<=(const Term& a, const Term& b) { return pointwise(FOOTHILL_OP_LESS_EQUAL, {a, b}, DType::kBool); }
Value equal(const Term& a, const Term& b) { return pointwise(FOOTHILL_OP_EQUAL, {a, b}, DType::kBool); }
Value notEqual(const Term& a, const Term& b) { return pointwise(FOOTHILL_OP_NOT_EQUAL, {a, b}, DType::kBool); }

Value operator&(const Term& a, const Term& b) { return pointwise(FOOTHILL_OP_BIT_AND, {a, b}); }
Value operator|(const Term& a, const Term& b) { return pointwise(FOOTHILL_OP_BIT_OR, {a, b}); }
Value operator^(const Term& a, const Term& b) { return pointwise(FOOTHILL_OP_BIT_XOR, {a, b}); }
Value operator<<(const Term& a, const Term& b) { return pointwise(FOOTHILL_OP_SHIFT_LEFT, {a, b}); }
Value operator>>(const Term& a, const Term& b) { return pointwise(FOOTHILL_OP_SHIFT_RIGHT, {a, b}); }
Value operator~(Value x) { return x.dtype() == DType::kBool ? equal(x, 0) : x ^ -1; }

Value where(Value condition, const Term& a, const Term& b) {
  constexpr FoothillOp kOp = FOOTHILL_OP_SELECT;
  if (condition.dtype() != DType::kBool) fail(kStatusInternal, "a condition has dtype {}", condition.dtype());
  const Value model = modelAmong(kOp, {a, b});
  const DType dtype = model.dtype();
  return model.graph->elementwise(kOp, {condition, valueOf(kOp, a, model, dtype), valueOf(kOp, b, model, dtype)},
                                  dtype);
}

Value maximum(const Term& a, const Term& b) { return pointwise(FOOTHILL_OP_MAXIMUM, {a, b}); }
Value minimum(const Term& a, const Term& b) { return pointwise(FOOTHILL_OP_MINIMUM, {a, b}); }
Value bitcast(Value x, DType dtype) { return x.dtype() == dtype ? x : pointwise(FOOTHILL_OP_BITCAST, {x}, dtype); }

}  // namespace foothill
