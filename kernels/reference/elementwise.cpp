#include "kernels/reference/elementwise.h"

#include <cmath>
#include <compare>
#include <type_traits>
#include <vector>

#include "base/error.h"
#include "kernels/reference/convert.h"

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
Element arithmeticIn(FoothillOp op, Operands operands, DType result) {
  const auto in = [&](size_t position) { return valueOf<T>(operands[position]); };
  switch (op) {
    case FOOTHILL_OP_MUL:
      return elementOf(product(in(0), in(1)), result);
    case FOOTHILL_OP_ADD:
      return elementOf(in(0) + in(1), result);
    case FOOTHILL_OP_ADDCMUL:
      return elementOf(multiplyAdd(product(in(1), in(2)), in(3), in(0)), result);
    default:
      fail(FOOTHILL_DECLINED, "node kind {} is not defined for {}", static_cast<int>(op), result);
  }
}

Element arithmetic(FoothillOp op, Operands operands, DType result) {
  using enum DType;
  switch (result) {
    case kF16:
    case kBF16:
    case kF32:
      return arithmeticIn<float>(op, operands, result);
    case kF64:
      return arithmeticIn<double>(op, operands, result);
    case kC64:
      return arithmeticIn<std::complex<float>>(op, operands, result);
    case kC128:
      return arithmeticIn<std::complex<double>>(op, operands, result);
    default:
      // Integers wrap as they keep their low bits. BOOL counts as 0 or 1, and any other result is true.
      return arithmeticIn<uint64_t>(op, operands, result);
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
