#include "kernels/reference/elementwise.h"

#include <cmath>
#include <compare>
#include <type_traits>
#include <vector>

#include "base/error.h"
#include "kernels/reference/convert.h"
#include "kernels/reference/exact.h"
#include "kernels/reference/functions.h"

namespace foothill::reference {
namespace {

using Operands = std::span<const Element>;

template <class T>
T product(T a, T b) {
  return a * b;
}

// Spelled out, since std::complex goes on to recover infinities from NaN.
template <class T>
std::complex<T> product(std::complex<T> a, std::complex<T> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

// a + x * v, fused in F32 arithmetic only.
template <class T>
T multiplyAdd(T x, T v, T a) {
  if constexpr (std::is_same_v<T, float>) {
    return std::fma(x, v, a);
  } else {
    return a + product(x, v);
  }
}

template <class T>
T quotient(T a, T b) {
  return a / b;
}

// The operands are signed, in two's complement.
uint64_t quotient(uint64_t a, uint64_t b) {
  const auto divisor = static_cast<int64_t>(b);
  if (divisor == 0) return 0;
  return divisor == -1 ? -a : static_cast<uint64_t>(static_cast<int64_t>(a) / divisor);
}

// Smith's method, which squares nothing and so does not overflow early.
template <class T>
std::complex<T> quotient(std::complex<T> a, std::complex<T> b) {
  if (std::fabs(b.real()) < std::fabs(b.imag())) {
    a = {a.imag(), -a.real()};
    b = {b.imag(), -b.real()};
  }
  const T ratio = b.imag() == 0 ? 0 : b.imag() / b.real();
  const T norm = b.real() + b.imag() * ratio;
  return {(a.real() + a.imag() * ratio) / norm, (a.imag() - a.real() * ratio) / norm};
}

// Starts from the nearer end, so that weights 0 and 1 are exact.
float interpolated(float a, float b, float weight) {
  return weight < 0.5F ? std::fma(weight, b - a, a) : std::fma(weight - 1, b - a, b);
}

template <class T>
T valueIn(FoothillOp op, Operands operands) {
  const auto in = [&](size_t position) { return valueOf<T>(operands[position]); };
  switch (op) {
    case FOOTHILL_OP_MUL:
      return product(in(0), in(1));
    case FOOTHILL_OP_ADD:
      return in(0) + in(1);
    case FOOTHILL_OP_SUB:
      return in(0) - in(1);
    case FOOTHILL_OP_DIV:
      return quotient(in(0), in(1));
    case FOOTHILL_OP_NEG:
      return -in(0);
    case FOOTHILL_OP_SQRT:
      return static_cast<T>(std::sqrt(in(0)));
    case FOOTHILL_OP_AXPY:
      return multiplyAdd(in(1), in(2), in(0));
    case FOOTHILL_OP_ADDCMUL:
      return multiplyAdd(product(in(1), in(2)), in(3), in(0));
    case FOOTHILL_OP_ADDCDIV:
      return multiplyAdd(quotient(in(1), in(2)), in(3), in(0));
    case FOOTHILL_OP_LERP:
      if constexpr (std::is_same_v<T, float>) return interpolated(in(0), in(1), in(2));
      [[fallthrough]];
    default:
      fail(FOOTHILL_DECLINED, "node kind {} is not defined for {}", static_cast<int>(op), kDTypeOf<T>);
  }
}

Element arithmetic(FoothillOp op, Operands operands, DType result) {
  using enum DType;
  switch (result) {
    case kF16:
    case kBF16:
    case kF32:
      return elementOf(valueIn<float>(op, operands), result);
    case kF64:
      return elementOf(valueIn<double>(op, operands), result);
    case kC64:
      return elementOf(valueIn<std::complex<float>>(op, operands), result);
    case kC128:
      return elementOf(valueIn<std::complex<double>>(op, operands), result);
    default:
      // Integers wrap as they keep their low bits. BOOL counts as 0 or 1, and any other result is true.
      return elementOf(valueIn<uint64_t>(op, operands), result);
  }
}

// Complex numbers are equal or unordered.
std::partial_ordering order(const Element& a, const Element& b) {
  if (a.dtype == DType::kU64) return valueOf<uint64_t>(a) <=> valueOf<uint64_t>(b);
  if (isFloating(a.dtype)) return valueOf<double>(a) <=> valueOf<double>(b);
  if (!isComplex(a.dtype)) return valueOf<int64_t>(a) <=> valueOf<int64_t>(b);
  const bool equal = valueOf<std::complex<double>>(a) == valueOf<std::complex<double>>(b);
  return equal ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
}

}  // namespace

Element evaluate(FoothillOp op, std::span<const Element> operands, DType result) {
  switch (op) {
    case FOOTHILL_OP_CAST:
      return convert(operands[0], result);
    case FOOTHILL_OP_LESS_EQUAL:
      return elementOf(std::is_lteq(order(operands[0], operands[1])), result);
    case FOOTHILL_OP_LESS:
      return elementOf(std::is_lt(order(operands[0], operands[1])), result);
    case FOOTHILL_OP_EQUAL:
      return elementOf(std::is_eq(order(operands[0], operands[1])), result);
    case FOOTHILL_OP_NOT_EQUAL:
      return elementOf(std::is_neq(order(operands[0], operands[1])), result);
    case FOOTHILL_OP_SELECT:
      return valueOf<bool>(operands[0]) ? operands[1] : operands[2];
    case FOOTHILL_OP_PACK_INT4:
      return elementOf(uint64_t{operands[0].as<uint8_t>() % 16U + operands[1].as<uint8_t>() * 16U}, result);
#define FOOTHILL_CASE(number, upper, camel, ...) case FOOTHILL_OP_##upper:
      FOOTHILL_EXACT_OPS(FOOTHILL_CASE)
      return evaluateExact(op, operands, result);
      FOOTHILL_FUNCTION_OPS(FOOTHILL_CASE)
      return evaluateFunction(op, operands, result);
#undef FOOTHILL_CASE
    default:
      return arithmetic(op, operands, result);
  }
}

void elementwise(FoothillOp op, std::span<const Tensor> inputs, const Tensor& output) {
  std::vector<Element> operands(inputs.size());
  forEachPosition(output.shape(), [&](const Position& position) {
    for (size_t input = 0; input < inputs.size(); ++input) operands[input] = inputs[input].get(position);
    output.set(position, evaluate(op, operands, output.dtype()));
  });
}

}  // namespace foothill::reference
