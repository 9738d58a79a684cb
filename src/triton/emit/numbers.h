#pragma once

#include "triton/emit/emitter.h"

// Conversions between element types, and the arithmetic that more than one kind of operation needs.
namespace foothill::triton {

enum class Sign { kSigned, kUnsigned };

// `sign` is that of whichever side is an integer. Floats round to nearest even, and integers wrap. A float that is out
// of an integer's range gives the nearest I32 or I64, wrapped in turn, and NaN gives 0.
Tensor convert(Emitter& out, const Tensor& x, Element to, Sign sign = Sign::kSigned);
// To an integer, whose limits stand in for what is beyond them.
Tensor saturate(Emitter& out, const Tensor& x, Element to, Sign from, Sign toSign);
Tensor bitcast(const Tensor& x, Element to);
Tensor real(Emitter& out, Element element, double value, const Extents& shape = {});

inline Element integerOfSize(Element element) {
  const int bytes = bytesOf(element);
  return bytes == 1 ? Element::kI8 : bytes == 2 ? Element::kI16 : bytes == 4 ? Element::kI32 : Element::kI64;
}

// The type that arithmetic on this one is done in.
inline Element wideOf(Element element) {
  return isFloat(element) && element != Element::kF64 ? Element::kF32 : element;
}
inline Tensor widen(Emitter& out, const Tensor& x) { return convert(out, x, wideOf(x->element)); }

// The result of an operation that was computed wide. A chip has no BF16 arithmetic, and its compiler drops the rounding
// between one such operation and the next.
Tensor narrowResult(Emitter& out, const Tensor& wide, Element to);

// A pattern in which @S and @U are the element's type and its unsigned twin, @W the unsigned type that C computes that
// in, @B its bits, and @F the suffix of C's functions for it.
std::string spelled(std::string_view pattern, Element element);

// For integers of one type.
Tensor add(const Tensor& a, const Tensor& b);
Tensor multiply(const Tensor& a, const Tensor& b);
Tensor both(const Tensor& a, const Tensor& b);
// 0 <= x < end
Tensor isBelow(const Tensor& x, const Tensor& end);
Tensor select(const Tensor& condition, const Tensor& a, const Tensor& b);
Tensor advance(const Tensor& pointers, const Tensor& offsets, int bytes);

}  // namespace foothill::triton
