// Tensors and scalars in host memory: the literals that tests give and the results that they compare.
#pragma once

#include <cstring>
#include <iosfwd>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include "tests/support/dtypes.h"

namespace foothill::test {

using Shape = std::vector<int64_t>;

int64_t elementCount(const Shape& shape);
std::string toString(const Shape& shape);

inline constexpr double kInf = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

// Holds any element exactly, 64-bit integers included. Write a complex one as {re, im}.
struct Number {
  template <class Real, class Imaginary = int>
  requires std::is_arithmetic_v<Real> && std::is_arithmetic_v<Imaginary>
  constexpr Number(Real real, Imaginary imaginary = 0)
      : re(static_cast<long double>(real)), im(static_cast<long double>(imaginary)) {}

  long double re;
  long double im;
};

// Dense and row-major.
struct HostTensor {
  aclDataType dtype = kF32;
  Shape shape;
  std::vector<uint8_t> bytes;

  [[nodiscard]] size_t size() const { return bytes.size() / sizeOf(dtype); }
  [[nodiscard]] Number get(size_t index) const;
  // Floating types round to nearest even; integers keep their low bits.
  void set(size_t index, Number value);

  [[nodiscard]] HostTensor reshaped(Shape newShape) const;
  // The elements `times` times over as one row: long enough for vector loops and their tails.
  [[nodiscard]] HostTensor repeated(size_t times) const;

  template <class T>
  [[nodiscard]] std::vector<T> as() const {
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
    return values;
  }
};

// Equal dtype, shape and bits, except that any NaN equals any other. Compare `bytes` to see payloads too.
bool operator==(const HostTensor& left, const HostTensor& right);

// How far a finite floating result may be from the expected one: the sum of the three. By default it is exact.
struct Tolerance {
  double ulps = 0;  // of the expected value, in its dtype
  double absolute = 0;
  double relative = 0;
};

// For functions such as Exp. The sign of a zero still counts.
constexpr Tolerance ulps(double count) { return {.ulps = count}; }
// For sums and products.
constexpr Tolerance within(double absolute, double relative = 0) { return {0, absolute, relative}; }

// Empty if the two agree; otherwise how many elements differ, and the first of them.
std::string difference(const HostTensor& actual, const HostTensor& expected, Tolerance tolerance = {});
std::ostream& operator<<(std::ostream& stream, const HostTensor& tensor);

HostTensor tensorOf(aclDataType dtype, const std::vector<Number>& values);
HostTensor tensorOf(aclDataType dtype, const std::vector<Number>& values, Shape shape);
HostTensor full(aclDataType dtype, Shape shape, Number value);
// first, first + 1, ... in row-major order.
HostTensor counting(aclDataType dtype, Shape shape, int64_t first = 0);
// Filled with junk, for outputs and for arguments whose values do not matter.
HostTensor blank(aclDataType dtype, Shape shape);
HostTensor fromBytes(aclDataType dtype, const void* data, size_t byteCount);

// One row with the given bit patterns: fromBits(kF16, std::vector<uint16_t>{0x3C00}).
template <class T>
HostTensor fromBits(aclDataType dtype, const std::vector<T>& bits) {
  return fromBytes(dtype, bits.data(), bits.size() * sizeof(T));
}

// All 65,536 patterns of F16 or BF16, in rising order of their bits.
HostTensor every16BitValue(aclDataType dtype);

// f32({1, 2, 3}) is a row, f32({1, 2, 3, 4}, {2, 2}) a matrix and f32({1}, {}) has rank 0.
struct TensorLiteral {
  HostTensor operator()(const std::vector<Number>& values) const;
  HostTensor operator()(const std::vector<Number>& values, Shape shape) const;
  // The same, with no temporary for the caller to destroy: rows compile sooner.
  HostTensor operator()(std::initializer_list<Number> values) const;
  HostTensor operator()(std::initializer_list<Number> values, std::initializer_list<int64_t> shape) const;

  aclDataType dtype;
};

inline constexpr TensorLiteral bools{kBool}, u8{kU8}, u16{kU16}, u32{kU32}, u64{kU64};
inline constexpr TensorLiteral i8{kI8}, i16{kI16}, i32{kI32}, i64{kI64};
inline constexpr TensorLiteral f16{kF16}, bf16{kBF16}, f32{kF32}, f64{kF64}, c64{kC64}, c128{kC128};
// These three take codes, not values.
inline constexpr TensorLiteral e4m3{kE4M3}, e5m2{kE5M2}, hif8{kHiF8};

// A C++ value gives the dtype of its own type (2.0F is F32, 2 is I32); name any other: HostScalar(kF16, 0.5).
struct HostScalar {
  HostScalar(aclDataType dtype, Number value);

  template <class T>
  requires std::is_arithmetic_v<T> HostScalar(T value) : HostScalar(dtypeOf<T>(), value) {}

  // Of rank 0.
  HostTensor element;

 private:
  template <class T>
  static constexpr aclDataType dtypeOf() {
    if (std::is_same_v<T, bool>) return kBool;
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? kF32 : kF64;
    constexpr std::array kSignedBySize{kI8, kI16, kI32, kI32, kI64};
    constexpr std::array kUnsignedBySize{kU8, kU16, kU32, kU32, kU64};
    return (std::is_signed_v<T> ? kSignedBySize : kUnsignedBySize)[sizeof(T) / 2];
  }
};

std::ostream& operator<<(std::ostream& stream, const HostScalar& scalar);

}  // namespace foothill::test
