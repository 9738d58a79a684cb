// Short names and facts for the element types, independent of the library's own tables.
#pragma once

#include <acl/acl_base.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace foothill::test {

inline constexpr aclDataType kBool = ACL_BOOL;
inline constexpr aclDataType kU8 = ACL_UINT8;
inline constexpr aclDataType kU16 = ACL_UINT16;
inline constexpr aclDataType kU32 = ACL_UINT32;
inline constexpr aclDataType kU64 = ACL_UINT64;
inline constexpr aclDataType kI8 = ACL_INT8;
inline constexpr aclDataType kI16 = ACL_INT16;
inline constexpr aclDataType kI32 = ACL_INT32;
inline constexpr aclDataType kI64 = ACL_INT64;
inline constexpr aclDataType kF16 = ACL_FLOAT16;
inline constexpr aclDataType kBF16 = ACL_BF16;
inline constexpr aclDataType kF32 = ACL_FLOAT;
inline constexpr aclDataType kF64 = ACL_DOUBLE;
inline constexpr aclDataType kC32 = ACL_COMPLEX32;
inline constexpr aclDataType kC64 = ACL_COMPLEX64;
inline constexpr aclDataType kC128 = ACL_COMPLEX128;
inline constexpr aclDataType kE4M3 = ACL_FLOAT8_E4M3FN;
inline constexpr aclDataType kE5M2 = ACL_FLOAT8_E5M2;
inline constexpr aclDataType kHiF8 = ACL_HIFLOAT8;

inline constexpr std::array kCore12{kBool, kU8, kI8, kI16, kI32, kI64, kF16, kBF16, kF32, kF64, kC64, kC128};
inline constexpr std::array kWide{kU16, kU32, kU64};
inline constexpr std::array kNumeric{kBool, kU8,  kI8,  kI16,  kI32, kI64, kF16, kBF16,
                                     kF32,  kF64, kC64, kC128, kU16, kU32, kU64};
inline constexpr std::array kFloat8{kE4M3, kE5M2, kHiF8};

enum class Category : uint8_t { kBoolean, kUnsigned, kSigned, kFloating, kComplex, kOpaque };

// 8-bit floats are opaque: tests give and compare their codes.
Category categoryOf(aclDataType dtype);
size_t sizeOf(aclDataType dtype);
const char* nameOf(aclDataType dtype);
// As in the enum, less "ACL_", which is how messages name it.
const char* vendorNameOf(aclDataType dtype);
// The type of a complex number's parts; any other type is its own part.
aclDataType partOf(aclDataType dtype);

bool isInteger(aclDataType dtype);
bool isFloating(aclDataType dtype);
bool isComplex(aclDataType dtype);

// Conversions by plain arithmetic: one step of rounding to nearest even, overflow to infinity.
uint16_t toF16Bits(double value);
uint16_t toBF16Bits(double value);
float fromF16Bits(uint16_t bits);
float fromBF16Bits(uint16_t bits);

}  // namespace foothill::test
