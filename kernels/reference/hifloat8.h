// HiFloat8: an 8-bit float whose mantissa narrows as its exponent grows. After the sign, a prefix fixes the widths:
//
//   0001 mmm      E = 0             10 n ee mm    |E| = 4 + ee
//   001 n mmm     |E| = 1           11 n eee m    |E| = 8 + eee
//   01 n e mmm    |E| = 2 + e       0000 ddd      2^(ddd - 23), or zero
//
// n is set for a negative E, and the value is 2^E * 1.m. Code 0x80 is NaN, and 1.5 * 2^15 stands for infinity.
#pragma once

#include <foothill/backend.h>

#include <cstdint>

namespace foothill::reference {

inline constexpr uint8_t kHiFloat8Largest = 0x6E;
inline constexpr uint8_t kHiFloat8Infinity = 0x6F;
inline constexpr uint8_t kHiFloat8NaN = 0x80;

double decodeHiFloat8(uint8_t code);
// Does not saturate. `rounding` is away or hybrid.
uint8_t encodeHiFloat8(float value, FoothillRounding rounding);

}  // namespace foothill::reference
