#include "ops/common/scalars.h"

#include <cmath>
#include <limits>

#include "base/error.h"

namespace foothill::ops {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64, "a long double must hold any integer");

long double wholePartOf(const Scalar& scalar) {
  if (!isInteger(scalar.dtype())) return std::trunc(scalar.real());
  int64_t bits = 0;
  std::memcpy(&bits, scalar.to(DType::kI64).bytes(), sizeof bits);
  if (scalar.dtype() == DType::kU64) return static_cast<long double>(static_cast<uint64_t>(bits));
  return static_cast<long double>(bits);
}

bool isUnsignedInteger(DType dtype) { return dtype == DType::kU8 || kLargeUnsigned.contains(dtype); }

long double greatestInteger(DType dtype) {
  return static_cast<long double>(UINT64_MAX >> (64 - 8 * sizeOf(dtype) + (isUnsignedInteger(dtype) ? 0 : 1)));
}

}  // namespace

Fit fitOf(const Scalar& scalar, DType dtype) {
  if (!isInteger(dtype)) return Fit::kWithin;
  const long double whole = wholePartOf(scalar);
  const long double greatest = greatestInteger(dtype);
  if (std::isnan(whole)) return Fit::kNaN;
  if (whole > greatest) return Fit::kAbove;
  return whole < (isUnsignedInteger(dtype) ? 0 : -greatest - 1) ? Fit::kBelow : Fit::kWithin;
}

void requireFit(ScalarInput scalar, DType dtype) {
  if (!fits(scalar, dtype)) refuse("{} is {}, but must be within the range of {}", scalar.name(), scalar.real(), dtype);
}

Scalar fillScalar(ScalarInput scalar, DType dtype) {
  if (dtype == DType::kBool) return Scalar::ofInteger(scalar.real() != 0 || scalar.imaginary() != 0 ? 1 : 0);
  const bool namesBits =
      isUnsignedInteger(dtype) && isInteger(scalar.dtype()) && std::fabs(wholePartOf(scalar)) <= greatestInteger(dtype);
  if (!namesBits) requireFit(scalar, dtype);
  return scalar;
}

}  // namespace foothill::ops
