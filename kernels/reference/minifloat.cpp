#include "kernels/reference/minifloat.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace foothill::reference {

double Minifloat::decode(uint32_t code) const {
  const uint32_t signBit = 1U << (exponentBits + fractionBits);
  const uint32_t magnitude = code & (signBit - 1);
  const double sign = (code & signBit) != 0 ? -1 : 1;
  if (magnitude > largest) {
    const bool isInfinite = magnitude == overflow && overflow != nan;
    return isInfinite ? sign * std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
  }
  const int exponentField = static_cast<int>(magnitude >> fractionBits);
  const double fraction = std::ldexp(magnitude % (1U << fractionBits), -fractionBits);
  return sign * (exponentField == 0 ? std::ldexp(fraction, 1 - bias) : std::ldexp(1 + fraction, exponentField - bias));
}

uint32_t Minifloat::encode(double value) const {
  if (std::isnan(value)) return nan;
  const uint32_t sign = std::signbit(value) ? 1U << (exponentBits + fractionBits) : 0;
  if (std::isinf(value)) return sign | overflow;
  // Codes count the representable values upward: each binade above the first adds 2^fractionBits of them.
  const int lowestExponent = 1 - bias;
  const int exponent = std::max(std::ilogb(value), lowestExponent);
  const double steps = std::nearbyint(std::ldexp(std::fabs(value), fractionBits - exponent));
  const auto code = static_cast<uint32_t>(std::ldexp(exponent - lowestExponent, fractionBits) + steps);
  return sign | (code > largest ? overflow : code);
}

}  // namespace foothill::reference
