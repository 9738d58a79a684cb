#include "kernels/reference/hifloat8.h"

#include <bit>
#include <cmath>
#include <limits>

namespace foothill::reference {
namespace {

constexpr uint32_t kHiFloat8Sign = 0x80;
constexpr int kHiFloat8HighestExponent = 15;
// Half of the smallest value; the subnormal code ddd has this exponent plus ddd.
constexpr int kHiFloat8UnderflowExponent = -23;

// The codes that share a prefix.
struct HiFloat8Band {
  uint32_t prefix;    // its lowest code
  int firstExponent;  // the smallest |E|
  int exponentBits;
  int mantissaBits;

  uint32_t negativeBit() const { return firstExponent == 0 ? 0 : 1U << (exponentBits + mantissaBits); }
};
constexpr HiFloat8Band kHiFloat8Bands[] = {
    {0x08, 0, 0, 3}, {0x10, 1, 0, 3}, {0x20, 2, 1, 3}, {0x40, 4, 2, 2}, {0x60, 8, 3, 1}};

HiFloat8Band bandOfExponent(int exponent) {
  HiFloat8Band found = kHiFloat8Bands[0];
  for (const HiFloat8Band& band : kHiFloat8Bands) {
    if (std::abs(exponent) >= band.firstExponent) found = band;
  }
  return found;
}

bool isSubnormalExponent(int exponent) { return exponent < -kHiFloat8HighestExponent; }

double decodeMagnitude(uint32_t code) {
  if (code == 0) return 0;
  if (code == kHiFloat8Infinity) return std::numeric_limits<double>::infinity();
  if (code < kHiFloat8Bands[0].prefix) return std::ldexp(1.0, kHiFloat8UnderflowExponent + static_cast<int>(code));
  HiFloat8Band band = kHiFloat8Bands[0];
  for (const HiFloat8Band& candidate : kHiFloat8Bands) {
    if (code >= candidate.prefix) band = candidate;
  }
  const int size = band.firstExponent + static_cast<int>((code >> band.mantissaBits) % (1U << band.exponentBits));
  const double mantissa = 1 + std::ldexp(code % (1U << band.mantissaBits), -band.mantissaBits);
  return std::ldexp(mantissa, (code & band.negativeBit()) != 0 ? -size : size);
}

uint32_t encodeMagnitude(int exponent, uint32_t mantissa) {
  if (exponent > kHiFloat8HighestExponent) return kHiFloat8Infinity;
  if (isSubnormalExponent(exponent)) return static_cast<uint32_t>(exponent - kHiFloat8UnderflowExponent);
  const HiFloat8Band band = bandOfExponent(exponent);
  const auto field = static_cast<uint32_t>(std::abs(exponent) - band.firstExponent);
  return band.prefix | (exponent < 0 ? band.negativeBit() : 0) | field << band.mantissaBits | mantissa;
}

uint32_t roundMagnitude(int exponent, uint32_t fraction, FoothillRounding rounding) {
  if (exponent < kHiFloat8UnderflowExponent) return 0;
  // The first 14 discarded bits meet a threshold: one half, or under hybrid rounding the input's own last 14 bits.
  constexpr uint32_t kMask = 0x3FFF;
  constexpr uint32_t kHalf = 0x2000;
  const bool dithers = rounding == FOOTHILL_ROUND_HYBRID && std::abs(exponent) >= 4;
  const uint32_t threshold = dithers ? fraction & kMask : kHalf;
  // Here even the leading 1 is discarded.
  if (exponent == kHiFloat8UnderflowExponent) return kHalf + (fraction >> 10) >= threshold ? 1 : 0;

  const int width = isSubnormalExponent(exponent) ? 0 : bandOfExponent(exponent).mantissaBits;
  const uint32_t discarded = (fraction >> (9 - width)) & kMask;
  const uint32_t mantissa = (fraction >> (23 - width)) + (discarded >= threshold ? 1 : 0);
  return mantissa == 1U << width ? encodeMagnitude(exponent + 1, 0) : encodeMagnitude(exponent, mantissa);
}

}  // namespace

double decodeHiFloat8(uint8_t code) {
  if (code == kHiFloat8NaN) return std::numeric_limits<double>::quiet_NaN();
  const double magnitude = decodeMagnitude(code & ~kHiFloat8Sign);
  return (code & kHiFloat8Sign) != 0 ? -magnitude : magnitude;
}

uint8_t encodeHiFloat8(float value, FoothillRounding rounding) {
  if (std::isnan(value)) return kHiFloat8NaN;
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t magnitude = roundMagnitude(static_cast<int>((bits >> 23) & 0xFF) - 127, bits & 0x7FFFFF, rounding);
  // There is no negative zero.
  return static_cast<uint8_t>(magnitude != 0 && value < 0 ? magnitude | kHiFloat8Sign : magnitude);
}

}  // namespace foothill::reference
