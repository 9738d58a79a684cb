#include "base/scalar.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/error.h"

namespace foothill {
namespace {

// A 16-bit IEEE-style format.
struct HalfFormat {
  int fractionBits;
  int bias;

  uint16_t infinity() const { return static_cast<uint16_t>((2 * bias + 1) << fractionBits); }

  double decode(uint16_t bits) const {
    const int magnitude = bits & 0x7FFF;
    const int exponent = magnitude >> fractionBits;
    const int fraction = magnitude & ((1 << fractionBits) - 1);
    double value = exponent == 0 ? std::ldexp(fraction, 1 - bias - fractionBits)
                                 : std::ldexp(fraction + (1 << fractionBits), exponent - bias - fractionBits);
    if (magnitude >= infinity()) value = fraction == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
    return magnitude == bits ? value : -value;
  }

  uint16_t encode(double value) const {
    const int sign = std::signbit(value) ? 0x8000 : 0;
    if (std::isnan(value)) return 0x7FFF;
    const int exponent = std::max(std::ilogb(value), 1 - bias);
    if (exponent > bias) return static_cast<uint16_t>(sign | infinity());
    // The leading one, and a carry out of the fraction, both add to the exponent field.
    const auto steps = static_cast<int>(std::nearbyint(std::ldexp(std::fabs(value), fractionBits - exponent)));
    return static_cast<uint16_t>(sign | (((exponent + bias - 1) << fractionBits) + steps));
  }
};
constexpr HalfFormat kF16Format{10, 15};
constexpr HalfFormat kBF16Format{7, 127};

template <class Integer>
Integer truncateAndClamp(double value) {
  constexpr Integer kLowest = std::numeric_limits<Integer>::min();
  if (std::isnan(value)) return 0;
  if (value <= static_cast<double>(kLowest)) return kLowest;
  return value >= -static_cast<double>(kLowest) ? std::numeric_limits<Integer>::max() : static_cast<Integer>(value);
}

template <class T>
Scalar scalarOf(DType dtype, T value, T imaginary = {}) {
  const T parts[] = {value, imaginary};
  return {dtype, parts};
}

}  // namespace

int64_t Scalar::integerBits() const {
  using enum DType;
  switch (dtype_) {
    case kBool:
      return as<uint8_t>() != 0 ? 1 : 0;
    case kI8:
      return as<int8_t>();
    case kI16:
      return as<int16_t>();
    case kI32:
      return as<int32_t>();
    default:
      return as<int64_t>();  // The bytes past a narrow unsigned value are zero.
  }
}

double Scalar::real() const {
  using enum DType;
  switch (dtype_) {
    case kF16:
      return kF16Format.decode(as<uint16_t>());
    case kBF16:
      return kBF16Format.decode(as<uint16_t>());
    case kF32:
    case kC64:
      return as<float>();
    case kF64:
    case kC128:
      return as<double>();
    case kU64:
      return static_cast<double>(as<uint64_t>());
    default:
      return static_cast<double>(integerBits());
  }
}

double Scalar::imaginary() const {
  if (dtype_ == DType::kC64) return as<float>(1);
  return dtype_ == DType::kC128 ? as<double>(1) : 0;
}

// A 64-bit integer must not pass through a double: that would round twice.
float Scalar::nearestFloat() const {
  if (dtype_ == DType::kU64) return static_cast<float>(as<uint64_t>());
  return dtype_ == DType::kI64 ? static_cast<float>(as<int64_t>()) : static_cast<float>(real());
}

bool Scalar::truth() const {
  const bool isDouble = dtype_ == DType::kF64 || dtype_ == DType::kC128;
  const double epsilon = isDouble ? std::numeric_limits<double>::epsilon() : std::numeric_limits<float>::epsilon();
  return std::fabs(real()) >= epsilon || std::fabs(imaginary()) >= epsilon;
}

Scalar Scalar::to(DType target) const {
  using enum DType;
  if (target == dtype_ && target != kBool) return *this;
  if (!kNumbers.contains(dtype_) || !kNumbers.contains(target)) {
    refuse("a scalar of dtype {} cannot be converted to {}", dtype_, target);
  }
  switch (target) {
    case kBool:
      return scalarOf(target, truth());
    case kF16:
      return scalarOf(target, kF16Format.encode(real()));
    case kBF16:
      return scalarOf(target, kBF16Format.encode(nearestFloat()));
    case kF32:
    case kC64:
      return scalarOf(target, nearestFloat(), static_cast<float>(imaginary()));
    case kF64:
    case kC128:
      return scalarOf(target, real(), imaginary());
    default:
      break;
  }
  // An integer target keeps the low bytes, which come first.
  static_assert(std::endian::native == std::endian::little);
  if (isInteger(dtype_) || dtype_ == kBool) return scalarOf(target, integerBits());
  const bool throughI32 = DTypeSet{kI8, kI16, kI32}.contains(target);
  return scalarOf<int64_t>(target, throughI32 ? truncateAndClamp<int32_t>(real()) : truncateAndClamp<int64_t>(real()));
}

}  // namespace foothill
