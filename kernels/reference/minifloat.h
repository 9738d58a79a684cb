// Binary floating-point formats narrower than F32, by arithmetic on their values.
#pragma once

#include <cstdint>

namespace foothill::reference {

// From the top: a sign bit, a biased exponent and a fraction. Exponent 0 holds zero and the subnormals.
struct Minifloat {
  int exponentBits;
  int fractionBits;
  int bias;
  // Codes without their sign. Any above `largest` but `overflow` is NaN; so is `overflow` if it equals `nan`.
  uint32_t largest;   // the largest finite value
  uint32_t overflow;  // what a larger one becomes
  uint32_t nan;       // what NaN becomes

  double decode(uint32_t code) const;
  // One rounding, to nearest even.
  uint32_t encode(double value) const;
};

inline constexpr Minifloat kFloat16{5, 10, 15, 0x7BFF, 0x7C00, 0x7E00};
inline constexpr Minifloat kBFloat16{8, 7, 127, 0x7F7F, 0x7F80, 0x7FC0};
inline constexpr Minifloat kFloat8E5M2{5, 2, 15, 0x7B, 0x7C, 0x7F};
inline constexpr Minifloat kFloat8E4M3{4, 3, 7, 0x7E, 0x7F, 0x7F};
// These have no code for infinity or NaN.
inline constexpr Minifloat kFloat4E2M1{2, 1, 1, 7, 7, 0};
inline constexpr Minifloat kFloat4E1M2{1, 2, 1, 7, 7, 0};

}  // namespace foothill::reference
