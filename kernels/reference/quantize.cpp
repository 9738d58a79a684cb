#include "kernels/reference/quantize.h"

#include <algorithm>
#include <cmath>

#include "kernels/reference/convert.h"
#include "kernels/reference/hifloat8.h"
#include "kernels/reference/minifloat.h"

namespace foothill::reference {
namespace {

uint8_t saturatedCode(const Minifloat& format, float value) {
  const double largest = format.decode(format.largest);
  return static_cast<uint8_t>(format.encode(std::clamp<double>(value, -largest, largest)));
}

uint8_t saturatedHiFloat8(float value, FoothillRounding rounding) {
  const uint8_t code = encodeHiFloat8(value, rounding);
  // With either sign, the largest finite code comes just before infinity.
  static_assert(kHiFloat8Largest + 1 == kHiFloat8Infinity);
  return std::isinf(decodeHiFloat8(code)) ? static_cast<uint8_t>(code - 1) : code;
}

uint8_t quantizedByte(float value, DType target, FoothillRounding rounding) {
  if (std::isnan(value)) return 0;
  switch (target) {
    case DType::kE4M3:
      return saturatedCode(kFloat8E4M3, value);
    case DType::kE5M2:
      return saturatedCode(kFloat8E5M2, value);
    case DType::kHiFloat8:
      return saturatedHiFloat8(value, rounding);
    default:
      return static_cast<uint8_t>(static_cast<int>(std::nearbyint(std::clamp(value, -128.0F, 127.0F))));
  }
}

}  // namespace

void quantize(const Tensor& x, const Tensor& scale, const Tensor& zeroPoint, FoothillRounding rounding,
              const Tensor& output) {
  forEachPosition(output.shape(), [&](const Position& position) {
    const float quotient = valueOf<float>(x.get(position)) / valueOf<float>(scale.get(position));
    const float shifted = quotient + valueOf<float>(zeroPoint.get(position));
    output.set(position, Element::of(output.dtype(), quantizedByte(shifted, output.dtype(), rounding)));
  });
}

void unpackInt4(const Tensor& packed, const Tensor& output) {
  const int fields = 2 * sizeOf(packed.dtype());
  const int last = output.shape().size() - 1;
  forEachPosition(output.shape(), [&](const Position& position) {
    Position source = position;
    source[last] /= fields;
    const auto field = static_cast<int>((valueOf<uint64_t>(packed.get(source)) >> (position[last] % fields * 4)) & 0xF);
    output.set(position, Element::of(DType::kI8, static_cast<int8_t>(field < 8 ? field : field - 16)));
  });
}

}  // namespace foothill::reference
