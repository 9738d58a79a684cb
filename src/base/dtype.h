#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>

namespace foothill {

// Numbered as aclDataType. A caller's descriptor may hold any other number too.
enum class DType : int32_t {
  kUndefined = -1,
  kF32 = 0,
  kF16 = 1,
  kI8 = 2,
  kI32 = 3,
  kU8 = 4,
  kI16 = 6,
  kU16 = 7,
  kU32 = 8,
  kI64 = 9,
  kU64 = 10,
  kF64 = 11,
  kBool = 12,
  kString = 13,
  kC64 = 16,
  kC128 = 17,
  kBF16 = 27,
  kI4 = 29,
  kU1 = 30,
  kC32 = 33,
  kHiFloat8 = 34,
  kE5M2 = 35,
  kE4M3 = 36,
  kE8M0 = 37,
  kE3M2 = 38,
  kE2M3 = 39,
  kE2M1 = 40,
  kE1M2 = 41,
};
inline constexpr int kDTypeLimit = 42;

class DTypeSet {
 public:
  constexpr DTypeSet() = default;
  constexpr DTypeSet(std::initializer_list<DType> members) {
    for (const DType member : members) bits_ |= bitOf(member);
  }

  constexpr bool contains(DType dtype) const { return (bits_ & bitOf(dtype)) != 0; }
  constexpr DTypeSet operator|(DTypeSet other) const { return withBits(bits_ | other.bits_); }
  constexpr DTypeSet operator&(DTypeSet other) const { return withBits(bits_ & other.bits_); }
  constexpr DTypeSet operator-(DTypeSet other) const { return withBits(bits_ & ~other.bits_); }

 private:
  static constexpr uint64_t bitOf(DType dtype) {
    const auto number = static_cast<uint32_t>(dtype);
    return number < kDTypeLimit ? uint64_t{1} << number : 0;
  }
  static constexpr DTypeSet withBits(uint64_t bits) {
    DTypeSet set;
    set.bits_ = bits;
    return set;
  }

  uint64_t bits_ = 0;
};

// The unsigned types that promote with nothing else.
inline constexpr DTypeSet kLargeUnsigned{DType::kU16, DType::kU32, DType::kU64};
inline constexpr DTypeSet kIntegers =
    kLargeUnsigned | DTypeSet{DType::kU8, DType::kI8, DType::kI16, DType::kI32, DType::kI64};
inline constexpr DTypeSet kHalves{DType::kF16, DType::kBF16};
// The types that are computed in F32.
inline constexpr DTypeSet kSingleOrHalf = kHalves | DTypeSet{DType::kF32};
inline constexpr DTypeSet kFloats = kHalves | DTypeSet{DType::kF32, DType::kF64};
inline constexpr DTypeSet kComplex{DType::kC64, DType::kC128};
inline constexpr DTypeSet kFloat8{DType::kHiFloat8, DType::kE5M2, DType::kE4M3};
inline constexpr DTypeSet kIndices{DType::kI32, DType::kI64};
// The twelve types that most operators take.
inline constexpr DTypeSet kCore = DTypeSet{DType::kBool} | (kIntegers - kLargeUnsigned) | kFloats | kComplex;
inline constexpr DTypeSet kCoreReals = kCore - kComplex;
// The types that arithmetic is defined on.
inline constexpr DTypeSet kNumbers = kCore | kLargeUnsigned;
inline constexpr DTypeSet kReals = kNumbers - kComplex;

constexpr bool isInteger(DType dtype) { return kIntegers.contains(dtype); }
constexpr bool isHalf(DType dtype) { return kHalves.contains(dtype); }
constexpr bool isFloating(DType dtype) { return kFloats.contains(dtype); }
constexpr bool isComplex(DType dtype) { return kComplex.contains(dtype) || dtype == DType::kC32; }

// The type in which arithmetic on `dtype` is done.
constexpr DType widened(DType dtype) { return isHalf(dtype) ? DType::kF32 : dtype; }

inline constexpr auto kElementSizes = [] {
  using enum DType;
  std::array<uint8_t, kDTypeLimit> sizes{};
  for (int number = 0; number < kDTypeLimit; ++number) {
    const auto dtype = static_cast<DType>(number);
    sizes[number] = dtype == kC128 ? 16 : 1;
    if (DTypeSet{kF16, kBF16, kI16, kU16}.contains(dtype)) sizes[number] = 2;
    if (DTypeSet{kF32, kI32, kU32, kC32}.contains(dtype)) sizes[number] = 4;
    if (DTypeSet{kF64, kI64, kU64, kC64}.contains(dtype)) sizes[number] = 8;
  }
  return sizes;
}();

// Bytes per element; types narrower than a byte and unknown ones count as 1.
constexpr int sizeOf(DType dtype) {
  const auto number = static_cast<uint32_t>(dtype);
  return number < kDTypeLimit ? kElementSizes[number] : 1;
}

// The aclDataType enumerator less its prefix, such as "FLOAT16"; null for a number outside the enum.
const char* nameOf(DType dtype);

std::string describe(DType dtype);
std::string describe(DTypeSet set);

}  // namespace foothill
