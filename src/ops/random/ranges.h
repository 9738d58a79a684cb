#pragma once

#include "math/random.h"

// What the dtypes that are filled can hold.
namespace foothill::ops {

struct WholeNumbers {
  int64_t least;
  int64_t most;
};

// The run around 0 of which a real dtype holds every one.
constexpr WholeNumbers wholeNumbersOf(DType dtype) {
  if (isFloating(dtype)) return {-(int64_t{1} << significandDigits(dtype)), int64_t{1} << significandDigits(dtype)};
  if (dtype == DType::kBool || dtype == DType::kU8) return {0, dtype == DType::kU8 ? UINT8_MAX : 1};
  const int64_t most = INT64_MAX >> (64 - 8 * sizeOf(dtype));
  return {-most - 1, most};
}

// Of a floating dtype.
constexpr double greatestFinite(DType dtype) {
  if (isHalf(dtype)) return dtype == DType::kF16 ? 0x1.FFCp15 : 0x1.FEp127;
  return dtype == DType::kF64 ? 0x1.FFFFFFFFFFFFFp1023 : 0x1.FFFFFEp127;
}

}  // namespace foothill::ops
