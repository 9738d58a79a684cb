#include "tests/support/harness.h"

namespace foothill::test {
namespace {

Args catOf(aclDataType dtype) { return {listOf({any(dtype)}), 0, any(dtype)}; }

TEST(ShapeProfile, TheDefaultMovesAnyDType) {
  expectAccepted(OP(Cat), catOf(kC128));
  expectAccepted(OP(Slice), {any(kF64), 0, 0, 1, 1, any(kF64)});
}

TEST(Chip910BShape, Refusals) {
  expectOnly(numericExcept({kC128, kU16, kU32, kU64, kE4M3, kE5M2, kHiF8}), OP(Cat), catOf);
  expectRefusal(OP(Arange), {0, 1, 1, any(kI8)}, kInvalid, {"INT8"});
}

TEST(Chip950Shape, Refusals) {
  expectAccepted(OP(Cat), catOf(kE4M3));
  expectRefusal(OP(Cat), catOf(kC128), kInvalid, {"COMPLEX128"});
  expectRefusal(OP(ChunkCat), {listOf({blank(kF32, {1, 1})}), 1, 1, blank(kF32, {1, 1, 1})}, kInvalid, {"dim is 1"});
}

}  // namespace
}  // namespace foothill::test
