// The definition of Cast.
#pragma once

#include <complex>
#include <cstdint>

#include "kernels/reference/tensor.h"

namespace foothill::reference {

Element convert(const Element& element, DType target);

// The C++ types in which the reference kernels compute.
template <class T>
inline constexpr DType kDTypeOf = DType::kUndefined;
template <>
inline constexpr DType kDTypeOf<bool> = DType::kBool;
template <>
inline constexpr DType kDTypeOf<int64_t> = DType::kI64;
template <>
inline constexpr DType kDTypeOf<uint64_t> = DType::kU64;
template <>
inline constexpr DType kDTypeOf<float> = DType::kF32;
template <>
inline constexpr DType kDTypeOf<double> = DType::kF64;
template <>
inline constexpr DType kDTypeOf<std::complex<float>> = DType::kC64;
template <>
inline constexpr DType kDTypeOf<std::complex<double>> = DType::kC128;

// The element, converted to one of those types.
template <class T>
T valueOf(const Element& element) {
  return convert(element, kDTypeOf<T>).template as<T>();
}

// A value of one of those types, converted to `target`.
template <class T>
Element elementOf(T value, DType target) {
  return convert(Element::of(kDTypeOf<T>, value), target);
}

}  // namespace foothill::reference
