#include "base/promotion.h"

namespace foothill {
namespace {

DType partOf(DType dtype) {
  using enum DType;
  if (!isComplex(dtype)) return dtype;
  if (dtype == kC32) return kF16;
  return dtype == kC64 ? kF32 : kF64;
}

DType promoteReal(DType a, DType b) {
  using enum DType;
  if (a == b || b == kBool) return a;
  if (a == kBool) return b;
  if (isFloating(a) != isFloating(b)) return isFloating(a) ? a : b;
  if (sizeOf(a) != sizeOf(b)) return sizeOf(a) > sizeOf(b) ? a : b;
  // Two types of one size, neither of which holds the other: F16 and BF16, or U8 and I8.
  return isFloating(a) ? kF32 : kI16;
}

}  // namespace

DType promote(DType a, DType b) {
  using enum DType;
  if (a == b) return a;
  if (kLargeUnsigned.contains(a) && kComplex.contains(b)) return a == kU64 ? kC128 : b;
  constexpr DTypeSet kMixing = kCore | DTypeSet{kC32};
  if (!kMixing.contains(a) || !kMixing.contains(b)) return kUndefined;
  const DType part = promoteReal(partOf(a), partOf(b));
  if (!isComplex(a) && !isComplex(b)) return part;
  if (part == kF16) return kC32;
  return part == kF64 ? kC128 : kC64;
}

DType promoteWithScalar(DType tensor, DType scalar) {
  using enum DType;
  if (!kNumbers.contains(tensor) || !kNumbers.contains(scalar)) return kUndefined;
  if (isComplex(tensor)) return tensor;
  if (isComplex(scalar)) return tensor == kF64 ? kC128 : kC64;
  if (isFloating(tensor)) return tensor;
  if (isFloating(scalar)) return kLargeUnsigned.contains(tensor) ? kUndefined : kF32;
  return tensor == kBool ? promote(tensor, scalar) : tensor;
}

bool canCast(DType from, DType to) {
  if (isComplex(from) && !isComplex(to)) return false;
  if (isFloating(from) && isInteger(to)) return false;
  return to != DType::kBool || from == DType::kBool;
}

}  // namespace foothill
