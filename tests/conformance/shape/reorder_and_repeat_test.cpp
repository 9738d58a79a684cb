#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(Permute, Rows) {
  const HostTensor grid = counting(kF32, {2, 3});
  expectRow(OP(Permute), {grid, ints({-1, 0}), f32({0, 3, 1, 4, 2, 5}, {3, 2})});
  expectRow(OP(Permute), {counting(kU16, {2, 2}), ints({1, 0}), u16({0, 2, 1, 3}, {2, 2})}, "also onto itself");
  expectRow(OP(Permute), {f32({7}, {}), ints({}), f32({7}, {})});
  expectRefusal(OP(Permute), {grid, ints({1, -1}), grid}, kInvalid, {"dims"});
  expectRefusal(OP(Permute), {grid, ints({0}), grid}, kInvalid, {"dims has 1 entries"});
  expectRefusal(OP(Permute), {grid, ints({1, 0}), grid}, kInvalid, {"[3, 2]"});
}

TEST(Reorder, Rows) {
  const HostTensor grid = counting(kI32, {2, 3});
  expectRow(OP(Flip), {grid, ints({0, -1}), i32({5, 4, 3, 2, 1, 0}, {2, 3})});
  expectRow(OP(Flip), {grid, ints({}), grid}, "no axis is none, not all");
  expectRow(OP(Roll), {grid, ints({-4}), ints({1}), i32({1, 2, 0, 4, 5, 3}, {2, 3})});
  expectRow(OP(Roll), {grid, ints({1}), ints({}), i32({5, 0, 1, 2, 3, 4}, {2, 3})}, "flattened");
  expectRow(OP(Roll), {i8({1, 2, 3}), ints({INT64_MIN}), ints({0}), i8({3, 1, 2})}, "-2^63 is 1 modulo 3");
  expectRow(OP(Flatten), {counting(kI32, {2, 1, 3}), -1, grid});
  expectRow(OP(ChannelShuffle), {counting(kI32, {1, 6, 1}), 2, i32({0, 3, 1, 4, 2, 5}, {1, 6, 1})});
  expectRefusal(OP(Roll), {grid, ints({1, 1}), ints({0}), grid}, kInvalid, {"shifts has 2 entries"});
  expectRefusal(OP(ChannelShuffle), {blank(kF32, {1, 3, 1}), 2, blank(kF32, {1, 3, 1})}, kInvalid, {"groups is 2"});
}

TEST(Repeat, Rows) {
  expectRow(OP(Expand), {i16({1, 2}, {2, 1}), ints({1, -1, 2}), i16({1, 1, 2, 2}, {1, 2, 2})});
  expectRow(OP(Repeat), {i16({1, 2}), ints({2, 2}), i16({1, 2, 1, 2, 1, 2, 1, 2}, {2, 4})});
  expectRow(OP(Repeat), {i16({1, 2}), ints({0}), blank(kI16, {0})});
  expectRefusal(OP(Repeat), {i16({1, 2}), ints({-1}), i16({1, 2})}, kInvalid, {"repeats holds -1"});
  expectRefusal(OP(Repeat), {i16({1, 2}), ints({INT64_MAX}), i16({1, 2})}, kInvalid, {"63 bits"});
}

TEST(RepeatInterleave, Rows) {
  const HostTensor square = counting(kF32, {2, 2});
  expectRow(OP(RepeatInterleaveInt), {square, 2, 8, f32({0, 0, 1, 1, 2, 2, 3, 3})});
  expectRow(OP(RepeatInterleaveIntWithDim), {square, 2, 0, 4, f32({0, 1, 0, 1, 2, 3, 2, 3}, {4, 2})});
  expectRow(OP(RepeatInterleave), {square, i64({0, 2, 1, 0}), 3, f32({1, 1, 2})});
  expectRow(OP(RepeatInterleaveWithDim), {square, i32({2}, {}), -1, 4, f32({0, 0, 1, 1, 2, 2, 3, 3}, {2, 4})});
  expectRow(OP(RepeatInterleaveTensor), {i32({1, 0, 2}), 3, i32({0, 2, 2})});
  expectRow(OP(RepeatInterleaveGrad), {f32({1, 2, 4}), i64({2, 0, 1}), 0, f32({3, 0, 4})});
  expectRow(OP(RepeatInterleaveGrad), {f32({1, 2, 4, 8}), i64({2}), 0, f32({3, 12}, {1, 2})}, "one repeat for all");
  expectRefusal(OP(RepeatInterleaveInt), {square, 2, 7, blank(kF32, {8})}, kInvalid, {"outputSize is 7"});
  for (const HostTensor& repeats : {i64({1, 1}), i64({2, 2}), i64({-1, 4})}) {
    expectFault(OP(RepeatInterleaveTensor), {repeats, 3, blank(kI64, {3})});
  }
}

TEST(ConfusionTranspose, InEitherOrder) {
  const Op op = OP(ConfusionTranspose);
  const HostTensor x = counting(kF32, {2, 3});
  expectRow(op, {x, ints({1, 0}), ints({1, 6}), true, f32({0, 3, 1, 4, 2, 5}, {1, 6})});
  expectRow(op, {x, ints({2, 0, 1}), ints({3, 1, 2}), false, f32({0, 2, 4, 1, 3, 5}, {2, 3, 1})});
  expectRefusal(op, {x, ints({1, 1}), ints({2, 3}), true, x}, kInvalid, {"perm is [1, 1]"});
  expectRefusal(op, {x, ints({1, 0}), ints({2, 2}), true, x}, kInvalid, {"shape is [2, 2]"});
}

}  // namespace
}  // namespace foothill::test
