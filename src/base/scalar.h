#pragma once

#include <cstddef>
#include <cstring>

#include "base/dtype.h"

namespace foothill {

// One value and its type, as an aclScalar holds it.
class Scalar {
 public:
  static constexpr size_t kMaxBytes = 16;

  Scalar(DType dtype, const void* bytes) : dtype_(dtype) {
    std::memcpy(bytes_, bytes, static_cast<size_t>(sizeOf(dtype)));
  }
  static Scalar ofDouble(double value) { return {DType::kF64, &value}; }
  static Scalar ofInteger(int64_t value) { return {DType::kI64, &value}; }

  DType dtype() const { return dtype_; }
  const std::byte* bytes() const { return bytes_; }

  // Converts by the rules for scalars, which are not those for tensor elements: F16 is reached in one rounding, BF16
  // through F32, and a floating value is true only from its type's epsilon up. Nothing is checked for overflow.
  // Both types must be among kCore and kLargeUnsigned. Complex to real drops the imaginary part.
  Scalar to(DType target) const;

  // The nearest doubles.
  double real() const;
  double imaginary() const;

 private:
  template <class T>
  T as(size_t part = 0) const {
    T value;
    std::memcpy(&value, bytes_ + part * sizeof(T), sizeof(T));
    return value;
  }
  int64_t integerBits() const;
  float nearestFloat() const;
  bool truth() const;

  DType dtype_;
  alignas(8) std::byte bytes_[kMaxBytes] = {};
};

}  // namespace foothill
