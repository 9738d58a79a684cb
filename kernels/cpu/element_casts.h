#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

// Conversions of one element, for the casts that Highway has no exact operation for on every target.
namespace foothill::kernels::cpu::element {

template <class To, class From>
To nearest(From value) {
  return static_cast<To>(value);
}

// Rounds to odd, so that rounding on to BF16 gives what one rounding would.
inline float stickyFloat(double value) {
  const auto rounded = static_cast<float>(value);
  if (rounded == value || std::isnan(value)) return rounded;
  const uint32_t overshot = std::fabs(rounded) > std::fabs(value) ? 1 : 0;
  return std::bit_cast<float>((std::bit_cast<uint32_t>(rounded) - overshot) | 1U);
}

constexpr float scaled(int significand, int exponent) {
  return static_cast<float>(significand) * std::bit_cast<float>(static_cast<uint32_t>(exponent + 127) << 23);
}

inline constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

constexpr float ieeeMagnitude(int code, int fractionBits, int bias) {
  const int exponent = code >> fractionBits;
  const int fraction = code & ((1 << fractionBits) - 1);
  return scaled(exponent == 0 ? fraction : fraction | 1 << fractionBits, std::max(exponent, 1) - bias - fractionBits);
}

constexpr float e4m3Magnitude(int code) { return code == 0x7F ? kNaN : ieeeMagnitude(code, 3, 7); }

constexpr float e5m2Magnitude(int code) {
  if (code < 0x7C) return ieeeMagnitude(code, 2, 15);
  return code == 0x7C ? kInfinity : kNaN;
}

constexpr float hiFloat8Magnitude(int code) {
  if (code < 8) return code == 0 ? 0 : scaled(1, code - 23);
  if (code == 0x6F) return kInfinity;
  if (code < 16) return scaled(code, -3);
  if (code < 32) return scaled(8 | (code & 7), (code & 8) != 0 ? -4 : -2);
  const int exponentBits = code >> 5;
  const int fractionBits = 4 - exponentBits;
  const int distance = 1 << exponentBits | (code & 15) >> fractionBits;
  const int significand = 1 << fractionBits | (code & ((1 << fractionBits) - 1));
  return scaled(significand, ((code & 16) != 0 ? -distance : distance) - fractionBits);
}

// `kSignOnly` is the value of the code 0x80.
template <float (*kMagnitude)(int), uint32_t kSignOnly>
float fromFloat8(uint8_t code) {
  static constexpr auto kValues = [] {
    std::array<float, 256> values{};
    for (int magnitude = 0; magnitude < 128; ++magnitude) {
      values[magnitude] = kMagnitude(magnitude);
      values[magnitude + 128] = -kMagnitude(magnitude);
    }
    values[128] = std::bit_cast<float>(kSignOnly);
    return values;
  }();
  return kValues[code];
}
inline constexpr auto kFromE4M3 = fromFloat8<e4m3Magnitude, 0x80000000>;
inline constexpr auto kFromE5M2 = fromFloat8<e5m2Magnitude, 0x80000000>;
inline constexpr auto kFromHiFloat8 = fromFloat8<hiFloat8Magnitude, 0x7FC00000>;

// The 4-bit floats have a bias of 1, no infinity and no NaN. The upper half of a code's byte means nothing.
template <int kFractionBits>
float fromFloat4(uint8_t code) {
  static constexpr auto kValues = [] {
    std::array<float, 16> values{};
    for (int magnitude = 0; magnitude < 8; ++magnitude) {
      values[magnitude] = ieeeMagnitude(magnitude, kFractionBits, 1);
      values[magnitude + 8] = -values[magnitude];
    }
    return values;
  }();
  return kValues[code & 15];
}

}  // namespace foothill::kernels::cpu::element
