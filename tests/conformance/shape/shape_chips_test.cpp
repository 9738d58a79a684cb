#include "tests/support/harness.h"

namespace foothill::test {
namespace {

Args catOf(aclDataType dtype) { return {listOf({any(dtype)}), 0, any(dtype)}; }

std::vector<RefusalRow> callsThatNoChipTakes() {
  const HostTensor row = f32({1, 2}), cube = blank(kF32, {2, 1, 1});
  return {
      {"",
       OP(Cat),
       {listOf({row, labelled(ACL_FORMAT_NCHW, row)}), 0, blank(kF32, {4})},
       kInvalid,
       {"tensors[1]", "NCHW", "ND"}},
      {"",
       OP(StridedSliceAssignV2),
       {row, f32({1}), ints({0}), ints({2}), ints({2}), ints({-1})},
       kInvalid,
       {"last axis is 2"}},
      {"", OP(UnfoldGrad), {blank(kF32, {2, 1, 1, 1}), ints({2, 1, 1}), 0, 1, 1, cube}, kInvalid, {"last two axes"}},
  };
}

TEST(ShapeProfile, TheDefaultTakesWhatNoChipDoes) {
  for (const RefusalRow& row : callsThatNoChipTakes()) expectAccepted(row.op, row.args);
}

TEST(StridedSliceAssignV2, StepsAlongTheFirstAxis) {
  expectRow(OP(StridedSliceAssignV2), {becomes(f32({1, 2, 3}, {3, 1}), f32({7, 2, 8}, {3, 1})), f32({7, 8}, {2, 1}),
                                       ints({0}), ints({3}), ints({2}), nullptr});
}

TEST(ShapeProfile, TheDefaultMovesAnyDType) {
  expectAccepted(OP(Cat), catOf(kC128));
  expectAccepted(OP(Slice), {any(kF64), 0, 0, 1, 1, any(kF64)});
}

TEST(Chip910BShape, Refusals) {
  expectRefusals(callsThatNoChipTakes());
  expectOnly(numericExcept({kC128, kU16, kU32, kU64, kE4M3, kE5M2, kHiF8}), OP(Cat), catOf);
  expectRefusal(OP(Arange), {0, 1, 1, any(kI8)}, kInvalid, {"INT8"});
}

TEST(Chip950Shape, Refusals) {
  expectRefusals(callsThatNoChipTakes());
  expectAccepted(OP(Cat), catOf(kE4M3));
  expectRefusal(OP(Cat), catOf(kC128), kInvalid, {"COMPLEX128"});
  expectRefusal(OP(ChunkCat), {listOf({blank(kF32, {1, 1})}), 1, 1, blank(kF32, {1, 1, 1})}, kInvalid, {"dim is 1"});
}

TEST(Chip910BShape, RepeatsThreeAxesBesidesTheFirst) {
  expectAccepted(OP(Repeat), {any(kF32), ints({2, 2, 1, 2, 2}), blank(kF32, {2, 2, 1, 2, 2})});
  expectRefusal(OP(Repeat), {any(kF32), ints({1, 2, 2, 2, 2}), blank(kF32, {1, 2, 2, 2, 2})}, kInvalid,
                {"repeated axes"});
}

}  // namespace
}  // namespace foothill::test
