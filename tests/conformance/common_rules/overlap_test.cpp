// However an input overlaps the output, the result is as if every input had been read first.
#include <aclnnop/aclnn_addcmul.h>
#include <aclnnop/aclnn_le_scalar.h>
#include <aclnnop/aclnn_mul.h>

#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(Overlap, OutMayBeAnInput) {
  for (const Layout layout : kEveryLayout) {
    const DeviceTensor x = upload(f32({1, 2, 3, 4}, {2, 2}), layout);
    expectEqual(run(OP(Mul), {x, x, x}), f32({1, 4, 9, 16}, {2, 2}));
    expectEqual(run(OP(Addcmul), {f32({1}), x, x, 2, x}), f32({3, 33, 163, 513}, {2, 2}));
    expectEqual(run(OP(LeScalar), {x, 33, x}), f32({1, 1, 0, 0}, {2, 2}));
  }
}

TEST(Overlap, AMatrixMayMeetItsTranspose) {
  for (const int64_t side : {2, 67}) {
    const DeviceTensor x = upload(counting(kI32, {side, side}));
    HostTensor want = blank(kI32, {side, side});
    for (int64_t i = 0; i < side * side; ++i) want.set(i, i * (i % side * side + i / side));
    expectEqual(run(OP(InplaceMul), {x, x.view({{side, side}, {1, side}})}), want);
  }
}

TEST(Overlap, OutMayBeAnInputShifted) {
  constexpr int64_t kCount = 700;
  for (const int64_t shift : {int64_t{-17}, int64_t{-1}, int64_t{1}, int64_t{64}, kCount - 1}) {
    const DeviceTensor storage = upload(counting(kI32, {3 * kCount}));
    const DeviceTensor out = storage.view({{kCount}, {1}, kCount + shift});
    expectEqual(run(OP(Muls), {storage.view({{kCount}, {1}, kCount}), 1, out}), counting(kI32, {kCount}, kCount),
                "shift " + std::to_string(shift));
  }
}

TEST(Overlap, AnInputMayBePartOfOut) {
  const auto expectProduct = [](const char* why, const View& other, const HostTensor& want) {
    const DeviceTensor x = upload(f32({2, 3, 4, 5, 6, 7}, {3, 2}));
    expectEqual(run(OP(InplaceMul), {x, x.view(other)}), want, why);
  };
  expectProduct("its first row", {{2}, {1}}, f32({4, 9, 8, 15, 12, 21}, {3, 2}));
  expectProduct("its first column", {{3, 1}, {2, 1}}, f32({4, 6, 16, 20, 36, 42}, {3, 2}));
  expectProduct("one element", {{}, {}, 1}, f32({6, 9, 12, 15, 18, 21}, {3, 2}));
  expectProduct("itself reversed", {{3, 2}, {-2, -1}, 5}, f32({14, 18, 20, 20, 18, 14}, {3, 2}));
}

TEST(Overlap, ViewsMayInterleave) {
  const DeviceTensor x = upload(counting(kF16, {6}, 1));
  run(OP(InplaceMul), {x.view({{3}, {2}, 1}), x.view({{3}, {2}, 0})});
  expectEqual(x.download(), f16({1, 2, 3, 12, 5, 30}));
}

TEST(Overlap, OutMayHaveAnotherDTypeAtTheSameAddress) {
  constexpr int64_t kCount = 2000;
  const View row{{kCount}, {1}};
  const DeviceTensor wide = upload(blank(kF32, {kCount}));
  const DeviceTensor narrow = wide.view(row, kI16);
  run(OP(Muls), {counting(kI16, {kCount}), 1, narrow});
  expectEqual(run(OP(Muls), {narrow, 1, wide}), counting(kF32, {kCount}), "widening");
  expectEqual(run(OP(Muls), {wide, 1, wide.view(row, kI32)}), counting(kI32, {kCount}), "the same width");
  expectEqual(run(OP(Muls), {wide.view(row, kI32), 1, narrow}), counting(kI16, {kCount}), "narrowing");
}

TEST(Overlap, ByOneByteCounts) {
  const DeviceTensor bytes = upload(full(kU8, {1200}, 0));
  // The last byte of the last I32 is the first byte of out.
  const DeviceTensor out = bytes.view({{200}, {1}, 799});
  expectEqual(run(OP(LeScalar), {bytes.view({{200}, {1}}, kI32), 0, out}), full(kU8, {200}, 1));
}

TEST(Overlap, AnOutThatOverlapsItselfGetsOneOfTheValues) {
  const DeviceTensor storage = upload(f32({0, 7, 0}));
  const DeviceTensor folded = storage.view({{600}, {0}, 1});
  run(OP(InplaceMuls), {folded, 2});
  expectEqual(storage.download(), f32({0, 14, 0}), "every element read 7");
  run(OP(Muls), {counting(kF32, {600}, 100), 1, folded});
  const long double kept = storage.download().get(1).re;
  EXPECT_TRUE(kept >= 100 && kept < 700) << kept;
}

}  // namespace
}  // namespace foothill::test
