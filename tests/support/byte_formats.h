// The 8-bit formats as sorted lists of values. Rounding is a search among neighbours, so it shares no bit
// manipulation with the library.
#pragma once

#include "tests/support/host_tensor.h"

namespace foothill::test {

struct Quantizer {
  aclDataType dtype;
  const char* roundMode;
};
inline constexpr Quantizer kQuantizers[] = {
    {kI8, "rint"}, {kE4M3, "rint"}, {kE5M2, "rint"}, {kHiF8, "round"}, {kHiF8, "hybrid"}};

// The value of a code of I8 or of an 8-bit float.
float valueOfCode(aclDataType dtype, uint8_t code);

// The codes of updates / scales + zeroPoints, where the last two run along the last axis and zeroPoints may be empty.
HostTensor modelQuantize(const Quantizer& quantizer, const HostTensor& updates, const HostTensor& scales,
                         const HostTensor& zeroPoints);

struct HiFloat8Rounding {
  float value;
  uint8_t round;
  uint8_t hybrid;
};
// Saturated codes from the vendor's converter.
std::vector<HiFloat8Rounding> hiFloat8Roundings();

}  // namespace foothill::test
