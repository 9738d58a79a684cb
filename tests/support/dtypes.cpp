#include "tests/support/dtypes.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace foothill::test {
namespace {

struct DTypeFacts {
  aclDataType dtype;
  Category category;
  size_t size;
  const char* name;
  const char* vendorName;
};

DTypeFacts factsOf(aclDataType dtype) {
  using enum Category;
  static constexpr DTypeFacts kFacts[] = {
      {kF32, kFloating, 4, "F32", "FLOAT"},
      {kF16, kFloating, 2, "F16", "FLOAT16"},
      {kBF16, kFloating, 2, "BF16", "BF16"},
      {kF64, kFloating, 8, "F64", "DOUBLE"},
      {kBool, kBoolean, 1, "BOOL", "BOOL"},
      {kI8, kSigned, 1, "I8", "INT8"},
      {kI16, kSigned, 2, "I16", "INT16"},
      {kI32, kSigned, 4, "I32", "INT32"},
      {kI64, kSigned, 8, "I64", "INT64"},
      {kU8, kUnsigned, 1, "U8", "UINT8"},
      {kU16, kUnsigned, 2, "U16", "UINT16"},
      {kU32, kUnsigned, 4, "U32", "UINT32"},
      {kU64, kUnsigned, 8, "U64", "UINT64"},
      {kC32, kComplex, 4, "C32", "COMPLEX32"},
      {kC64, kComplex, 8, "C64", "COMPLEX64"},
      {kC128, kComplex, 16, "C128", "COMPLEX128"},
      {kE4M3, kOpaque, 1, "E4M3FN", "FLOAT8_E4M3FN"},
      {kE5M2, kOpaque, 1, "E5M2", "FLOAT8_E5M2"},
      {kHiF8, kOpaque, 1, "HIFLOAT8", "HIFLOAT8"},
  };
  for (const DTypeFacts& facts : kFacts) {
    if (facts.dtype == dtype) return facts;
  }
  return {dtype, kOpaque, 1, "other", "other"};
}

uint16_t roundTo16Bits(double value, int fractionBits) {
  const int bias = (1 << (14 - fractionBits)) - 1;
  const int infinity = (2 * bias + 1) << fractionBits;
  const int sign = std::signbit(value) ? 0x8000 : 0;
  const double magnitude = std::fabs(value);
  if (std::isnan(value)) return static_cast<uint16_t>(infinity | 1 << (fractionBits - 1));
  if (magnitude >= std::ldexp(1.0, bias + 1)) return static_cast<uint16_t>(sign | infinity);
  if (magnitude == 0) return static_cast<uint16_t>(sign);

  const int exponent = std::max(std::ilogb(magnitude), 1 - bias);
  const double steps = std::ldexp(magnitude, fractionBits - exponent);
  int whole = static_cast<int>(steps);
  const double rest = steps - whole;
  if (rest > 0.5 || (rest == 0.5 && whole % 2 == 1)) ++whole;
  // The hidden bit, and any carry out of the fraction, add themselves to the exponent field.
  return static_cast<uint16_t>(sign | (((exponent + bias - 1) << fractionBits) + whole));
}

}  // namespace

Category categoryOf(aclDataType dtype) { return factsOf(dtype).category; }
size_t sizeOf(aclDataType dtype) { return factsOf(dtype).size; }
const char* nameOf(aclDataType dtype) { return factsOf(dtype).name; }
const char* vendorNameOf(aclDataType dtype) { return factsOf(dtype).vendorName; }

aclDataType partOf(aclDataType dtype) {
  if (dtype == kC32) return kF16;
  if (dtype == kC64) return kF32;
  return dtype == kC128 ? kF64 : dtype;
}

bool isInteger(aclDataType dtype) {
  return categoryOf(dtype) == Category::kSigned || categoryOf(dtype) == Category::kUnsigned;
}
bool isFloating(aclDataType dtype) { return categoryOf(dtype) == Category::kFloating; }
bool isComplex(aclDataType dtype) { return categoryOf(dtype) == Category::kComplex; }

uint16_t toF16Bits(double value) { return roundTo16Bits(value, 10); }
uint16_t toBF16Bits(double value) { return roundTo16Bits(value, 7); }

float fromF16Bits(uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const float sign = (bits & 0x8000) != 0 ? -1.0F : 1.0F;
  if (exponent == 31) {
    return fraction == 0 ? sign * std::numeric_limits<float>::infinity() : std::numeric_limits<float>::quiet_NaN();
  }
  if (exponent == 0) return sign * std::ldexp(static_cast<float>(fraction), -24);
  return sign * std::ldexp(static_cast<float>(1024 + fraction), exponent - 25);
}

float fromBF16Bits(uint16_t bits) { return std::bit_cast<float>(uint32_t{bits} << 16); }

}  // namespace foothill::test
