#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(FakeQuant, PerTensor) {
  const Op op = OP(FakeQuantPerTensorAffineCachemask);
  const HostTensor x = f32({-3, -0.5, 0.25, 0.75, 1.25, 9, kNaN});
  expectRow(op, {x, f32({0.5}), i32({1}), 1, 0, 3, f32({-0.5, -0.5, 0, 1, 1, 1, -0.5}), bools({0, 1, 1, 1, 1, 0, 0})},
            "ties go to even before the zero point is added");
  expectRow(op, {x, f32({0.5}), i32({1}), 0, 0, 3, x, full(kBool, {7}, 1)});
  expectRefusal(op, {x, f32({0.5}), i32({1}), 1, 3, 0, x, full(kBool, {7}, 1)}, kInvalid, {"quantMax"});
}

TEST(FakeQuant, PerChannel) {
  const Op op = OP(FakeQuantPerChannelAffineCachemask);
  const HostTensor x = f16({1.25, 7, 1.25, 7}, {2, 2});
  expectRow(op, {x, f32({0.5, 4}), i32({0, 1}), 0, 0, 3, f16({1, 1.5, 0, 8}, {2, 2}), bools({1, 0, 1, 1}, {2, 2})});
  expectRow(op, {x, f32({0.5, 4}), i32({0, 1}), -1, 0, 3, f16({1, 8, 1, 8}, {2, 2}), full(kBool, {2, 2}, 1)});
}

TEST(GroupQuant, EachGroupHasItsScales) {
  const Op op = OP(GroupQuant);
  const HostTensor x = f32({1, 2, 3, 4, 5, -90}, {3, 2});
  const HostTensor scale = f32({1, 2, 9, 9, 0.5, 3}, {3, 2});
  expectRow(op, {x, scale, i32({1, 1, 3}), f32({1}), 2, i8({2, 5, 2, 13, 4, -128}, {3, 2})});
  expectFault(op, {x, scale, i32({1, 1, 2}), nullptr, 2, blank(kI8, {3, 2})}, {}, "the last row has no group");
  const HostTensor eight = counting(kF32, {1, 8}, 1);
  const HostTensor ones = full(kF32, {1, 8}, 1);
  expectRowIn(kDense, op, {eight, ones, i64({1}), nullptr, 3, i32({0x77654321}, {1, 1})});
  expectAccepted(op, {eight, ones, i64({1}), nullptr, 29, nibbles(ACL_INT4, std::vector<int>(8), {1, 8})});
}

}  // namespace
}  // namespace foothill::test
