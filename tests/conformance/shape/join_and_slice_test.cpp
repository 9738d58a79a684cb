#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(Cat, Rows) {
  const HostTensor square = counting(kF32, {2, 2});
  expectRow(OP(Cat), {listOf({square, f32({8, 9}, {2, 1})}), -1, f32({0, 1, 8, 2, 3, 9}, {2, 3})});
  expectRow(OP(Cat), {listOf({square}), 0, square}, "one member");
  expectRow(OP(Cat), {listOf({blank(kF32, {0}), square, blank(kF32, {2, 0})}), 1, square}, "empty members");
  expectRow(OP(Cat), {listOf({i32({2049}), f16({0.5})}), 0, f32({2048, 0.5})}, "members promote first");
  expectRow(OP(Cat), {listOf({e4m3({0x7F}), e4m3({1})}), 0, e4m3({0x7F, 1})}, "8-bit floats keep their bits");
  expectRefusal(OP(Cat), {listOf({square, blank(kF32, {3, 3})}), 0, blank(kF32, {5, 2})}, kInvalid,
                {"tensors[1]", "[3, 3]", "[2, 2]"});
  expectRefusal(OP(Cat), {listOf({square, square}), 0, blank(kF32, {2, 4})}, kInvalid, {"out", "[4, 2]"});
  expectRefusal(OP(Cat), {listOf({square}), 2, square}, kInvalid, {"dim is 2"});
  expectRefusal(OP(Cat), {listOf({}), 0, square}, kInvalid, {"0 members"});
  expectRefusal(OP(Cat), {listOf({square}), 0, blank(kI32, {2, 2})}, kInvalid, {"INT32"});
}

TEST(Cat, JoinsThousands) {
  constexpr int64_t kCount = 2000;
  Args members;
  for (int64_t member = 0; member < kCount; ++member) members.emplace_back(counting(kI32, {1, 3}, 3 * member));
  expectRowIn(kDense, OP(Cat), {listOf(members), 0, counting(kI32, {kCount, 3})});
}

TEST(Stack, Rows) {
  expectRow(OP(Stack), {listOf({i16({1, 2}), i16({3, 4})}), -1, i16({1, 3, 2, 4}, {2, 2})});
  expectRow(OP(Stack), {listOf({f32({1}, {}), f32({2}, {})}), 0, f32({1, 2})}, "rank 0");
  expectRefusal(OP(Stack), {listOf({f32({1}), f32({1, 2})}), 0, blank(kF32, {2, 1})}, kInvalid, {"tensors[1]"});
}

TEST(ChunkCat, Rows) {
  expectRow(OP(ChunkCat),
            {listOf({bf16({1, 2, 3}), bf16({4, 5}, {1, 2})}), 0, 2, f32({1, 2, 4, 5, 3, 0, 0, 0}, {2, 4})});
  expectRefusal(OP(ChunkCat), {listOf({f32({1})}), 0, 0, f32({1})}, kInvalid, {"numChunks is 0"});
}

TEST(Split, Rows) {
  const HostTensor five = counting(kI32, {5});
  expectRow(OP(SplitTensor), {five, 2, 0, listOf({i32({0, 1}), i32({2, 3}), i32({4})})});
  expectRow(OP(SplitWithSize), {five, ints({1, 0, 4}), -1, listOf({i32({0}), blank(kI32, {0}), i32({1, 2, 3, 4})})});
  expectRefusal(OP(SplitTensor), {five, 2, 0, listOf({i32({0, 1})})}, kInvalid, {"splits into 3"});
  expectRefusal(OP(SplitWithSize), {five, ints({2}), 0, listOf({i32({0, 1})})}, kInvalid, {"adds up to 2"});
}

TEST(Slice, Rows) {
  const HostTensor five = counting(kI32, {5});
  const HostTensor grid = counting(kF32, {2, 3});
  expectRow(OP(Slice), {five, 0, -4, INT64_MAX, 2, i32({1, 3})});
  expectRow(OP(Slice), {five, 0, INT64_MIN, 5, INT64_MAX, i32({0})}, "the largest step");
  expectRow(OP(Slice), {five, 0, 3, 1, 1, blank(kI32, {0})}, "an end before the start");
  expectRow(OP(SliceV2), {grid, ints({0, 1}), ints({3, 2}), ints({-1, 0}), ints({2, 1}), f32({3, 5}, {1, 2})});
  expectRow(OP(StridedSliceAssignV2),
            {becomes(five, i32({0, 8, 2, 9, 4})), i32({8, 9}), ints({1}), ints({9}), ints({2}), nullptr});
  expectRefusal(OP(Slice), {five, 0, 0, 5, 0, five}, kInvalid, {"step is 0"});
  expectRefusal(OP(SliceV2), {grid, ints({0, 0}), ints({1, 1}), ints({1, -1}), ints({1, 1}), grid}, kInvalid, {"axes"});
}

TEST(StridedSlice, Rows) {
  const HostTensor grid = counting(kF32, {2, 3});
  const Arg zeros = ints({0, 0});
  expectRow(OP(StridedSlice), {grid, zeros, zeros, ints({1, -1}), 2, 2, 1, 0, 0, f32({2, 1, 0, 5, 4, 3}, {2, 3})},
            "[..., ::-1]");
  expectRow(OP(StridedSlice), {grid, ints({-1, 0}), zeros, ints({1, 1}), 0, 0, 0, 2, 1, f32({3, 4, 5}, {1, 3})},
            "[-1, None]");
  expectRefusal(OP(StridedSlice), {grid, zeros, zeros, ints({1, 1}), 0, 0, 3, 0, 0, grid}, kInvalid, {"ellipsisMask"});
}

}  // namespace
}  // namespace foothill::test
