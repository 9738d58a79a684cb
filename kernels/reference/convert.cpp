#include "kernels/reference/convert.h"

#include <array>
#include <cmath>
#include <limits>

#include "kernels/reference/hifloat8.h"
#include "kernels/reference/minifloat.h"

namespace foothill::reference {
namespace {

using HalfPair = std::array<uint16_t, 2>;

// The value of a BOOL or of an integer, in two's complement.
uint64_t integerBits(const Element& element) {
  using enum DType;
  switch (element.dtype) {
    case kBool:
      return element.as<uint8_t>() != 0 ? 1 : 0;
    case kI8:
      return static_cast<uint64_t>(int64_t{element.as<int8_t>()});
    case kI16:
      return static_cast<uint64_t>(int64_t{element.as<int16_t>()});
    case kI32:
      return static_cast<uint64_t>(int64_t{element.as<int32_t>()});
    case kU8:
      return element.as<uint8_t>();
    case kU16:
      return element.as<uint16_t>();
    case kU32:
      return element.as<uint32_t>();
    default:
      return element.as<uint64_t>();
  }
}

// The value of a floating or complex element. Doubles hold every one exactly.
std::complex<double> exactValue(const Element& element) {
  using enum DType;
  switch (element.dtype) {
    case kE2M1:
      return kFloat4E2M1.decode(element.as<uint8_t>());
    case kE1M2:
      return kFloat4E1M2.decode(element.as<uint8_t>());
    case kHiFloat8:
      return decodeHiFloat8(element.as<uint8_t>());
    case kE4M3:
      return kFloat8E4M3.decode(element.as<uint8_t>());
    case kE5M2:
      return kFloat8E5M2.decode(element.as<uint8_t>());
    case kF16:
      return kFloat16.decode(element.as<uint16_t>());
    case kBF16:
      return kBFloat16.decode(element.as<uint16_t>());
    case kF32:
      return element.as<float>();
    case kF64:
      return element.as<double>();
    case kC32:
      return {kFloat16.decode(element.as<HalfPair>()[0]), kFloat16.decode(element.as<HalfPair>()[1])};
    case kC64:
      return element.as<std::complex<float>>();
    default:
      return element.as<std::complex<double>>();
  }
}

Element lowBits(uint64_t bits, DType target) {
  switch (sizeOf(target)) {
    case 1:
      return Element::of(target, static_cast<uint8_t>(bits));
    case 2:
      return Element::of(target, static_cast<uint16_t>(bits));
    case 4:
      return Element::of(target, static_cast<uint32_t>(bits));
    default:
      return Element::of(target, bits);
  }
}

template <class Integer>
uint64_t truncatedAndClamped(double value) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(value)) return 0;
  const double bound = std::ldexp(1.0, Limits::digits);
  if (value >= bound) return Limits::max();
  return static_cast<uint64_t>(int64_t{value <= -bound ? Limits::min() : static_cast<Integer>(value)});
}

// F64 reaches F16 through F32, in two roundings.
uint16_t float16Code(double value) { return static_cast<uint16_t>(kFloat16.encode(static_cast<float>(value))); }

Element fromFloating(std::complex<double> value, DType target) {
  using enum DType;
  const double real = value.real();
  switch (target) {
    case kBool:
      return Element::of(target, real != 0 || value.imag() != 0);
    case kI8:
    case kI16:
    case kI32:
      return lowBits(truncatedAndClamped<int32_t>(real), target);
    case kI64:
    case kU8:
    case kU16:
    case kU32:
    case kU64:
      return lowBits(truncatedAndClamped<int64_t>(real), target);
    case kE2M1:
      return lowBits(kFloat4E2M1.encode(real), target);
    case kE1M2:
      return lowBits(kFloat4E1M2.encode(real), target);
    case kHiFloat8:
      return Element::of(target, encodeHiFloat8(static_cast<float>(real), FOOTHILL_ROUND_AWAY));
    case kE4M3:
      return lowBits(kFloat8E4M3.encode(real), target);
    case kE5M2:
      return lowBits(kFloat8E5M2.encode(real), target);
    case kF16:
      return Element::of(target, float16Code(real));
    case kBF16:
      return lowBits(kBFloat16.encode(real), target);
    case kF32:
      return Element::of(target, static_cast<float>(real));
    case kF64:
      return Element::of(target, real);
    case kC32:
      return Element::of(target, HalfPair{float16Code(real), float16Code(value.imag())});
    case kC64:
      return Element::of(target, std::complex<float>(value));
    default:
      return Element::of(target, value);
  }
}

template <class Integer>
Element fromInteger(Integer value, DType target) {
  if (isInteger(target)) return lowBits(static_cast<uint64_t>(value), target);
  if (target == DType::kF64 || target == DType::kC128) return fromFloating(static_cast<double>(value), target);
  // Every narrower type is reached through F32.
  return fromFloating(static_cast<float>(value), target);
}

}  // namespace

Element convert(const Element& element, DType target) {
  const DType source = element.dtype;
  if (source == target && source != DType::kBool) return element;
  if (source == DType::kU64) return fromInteger(integerBits(element), target);
  if (source == DType::kBool || isInteger(source)) {
    return fromInteger(static_cast<int64_t>(integerBits(element)), target);
  }
  return fromFloating(exactValue(element), target);
}

}  // namespace foothill::reference
