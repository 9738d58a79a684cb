#include "tests/support/harness.h"
#include "tests/support/small_floats.h"

namespace foothill::test {
namespace {

TEST(ConstantPadNd, PadsFourBitFloatsByWholeBytes) {
  const HostTensor pair = codesFor(kE2M1, {1, 2}, {1, 6}), padded = codesFor(kE2M1, {2, 4}, {0, 0, 1, 6, 0, 0, 0, 0});
  expectRowIn(kDense, OP(ConstantPadNd), {given(pair), ints({2, 0, 0, 1}), 0, asStored(padded)});
  expectRefusal(OP(ConstantPadNd), {pair, ints({1, 1, 0, 1}), 0, padded}, kInvalid, {"must be even"});
  expectRefusal(OP(ConstantPadNd), {pair, ints({2, 0, 0, 1}), 1, padded}, kInvalid, {"value must be 0"});
}

TEST(Chip950ConstantPadNd, CutsNothingOffSmallFloats) {
  expectRefusal(OP(ConstantPadNd), {e5m2({9, 9}), ints({-1, 0}), 0, e5m2({9})}, kInvalid, {"an entry of pad"});
}

TEST(ConstantPadNd, Rows) {
  const HostTensor square = counting(kF32, {2, 2});
  expectRefusal(OP(ConstantPadNd), {i8({1}), ints({1, 0}), 300, i8({1, 1})}, kInvalid, {"300"});
  expectRow(OP(ConstantPadNd), {square, ints({1, -1, 0, 1}), -kInf, f32({-kInf, 0, -kInf, 2, -kInf, -kInf}, {3, 2})});
  expectRow(OP(ConstantPadNd), {blank(kI64, {0}), ints({1, 1}), INT64_MAX, i64({INT64_MAX, INT64_MAX})}, "empty self");
  expectRow(OP(ConstantPadNd), {e5m2({9}), ints({1, 0}), 0, e5m2({0, 9})});
  expectRefusal(OP(ConstantPadNd), {square, ints({1}), 0, square}, kInvalid, {"pad has 1 entries"});
  expectRefusal(OP(ConstantPadNd), {square, ints({-3, 3}), 0, square}, kInvalid, {"cuts more"});
  expectRow(OP(ConstantPadNd), {e5m2({9}), ints({1, 0}), 1, e5m2({0x3C, 9})}, "0x3C is the code of 1");
}

// [1, 2, 3] padded by (2, 1) along each axis in turn, and the gradient of that for [1, 2, 4, 8, 16, 32].
void expectBorder(const Op& forward, const Op& backward, size_t axes, const HostTensor& padded,
                  const HostTensor& sums) {
  for (size_t axis = 0; axis < axes; ++axis) {
    std::vector<int64_t> padding(2 * axes, 0);
    padding[2 * axis] = 2;
    padding[2 * axis + 1] = 1;
    const auto along = [&](const HostTensor& row) {
      Shape shape(axes + 1, 1);
      shape[axes - axis] = row.shape[0];
      return row.reshaped(shape);
    };
    const HostTensor self = along(f32({1, 2, 3}));
    expectRow(forward, {self, ints(padding), along(padded)});
    expectRow(backward, {along(f32({1, 2, 4, 8, 16, 32})), self, ints(padding), along(sums)});
  }
}

TEST(ReflectionPad, Rows) {
  const HostTensor padded = f32({3, 2, 1, 2, 3, 2}), sums = f32({4, 42, 17});
  expectBorder(OP(ReflectionPad1d), OP(ReflectionPad1dBackward), 1, padded, sums);
  expectBorder(OP(ReflectionPad2d), OP(ReflectionPad2dBackward), 2, padded, sums);
  expectBorder(OP(ReflectionPad3d), OP(ReflectionPad3dBackward), 3, padded, sums);
  const HostTensor row = f32({1, 2, 3}, {1, 3});
  expectRow(OP(ReflectionPad1d), {row, ints({-2, 2}), f32({3, 2, 1}, {1, 3})}, "the mirror shows what is cut off");
  expectRefusal(OP(ReflectionPad1d), {row, ints({3, 0}), blank(kF32, {1, 6})}, kInvalid, {"padding is 3"});
  expectRefusal(OP(ReflectionPad1d), {f32({1, 2}), ints({0, 0}), f32({1, 2})}, kInvalid, {"rank 1"});
}

TEST(ReplicationPad, Rows) {
  const HostTensor padded = f32({1, 1, 1, 2, 3, 3}), sums = f32({7, 8, 48});
  expectBorder(OP(ReplicationPad1d), OP(ReplicationPad1dBackward), 1, padded, sums);
  expectBorder(OP(ReplicationPad2d), OP(ReplicationPad2dBackward), 2, padded, sums);
  expectBorder(OP(ReplicationPad3d), OP(ReplicationPad3dBackward), 3, padded, sums);
  expectRefusal(OP(ReplicationPad1d), {blank(kF32, {1, 0}), ints({1, 0}), blank(kF32, {1, 1})}, kInvalid, {"empty"});
}

TEST(CircularPad, Rows) {
  const HostTensor padded = f32({2, 3, 1, 2, 3, 1}), sums = f32({36, 9, 18});
  expectBorder(OP(CircularPad2d), OP(CircularPad2dBackward), 2, padded, sums);
  expectBorder(OP(CircularPad3d), OP(CircularPad3dBackward), 3, padded, sums);
}

TEST(UnfoldGrad, Rows) {
  expectRow(OP(UnfoldGrad), {f32({1, 2, 4, 8}, {2, 2}), ints({3}), 0, 2, 1, f32({1, 6, 8})}, "windows overlap");
  expectRow(OP(UnfoldGrad), {f32({1, 2}, {2, 1}), ints({4}), -1, 1, 2, f32({1, 0, 2, 0})}, "gaps get zero");
  expectRefusal(OP(UnfoldGrad), {f32({1}, {1, 1}), ints({1}), 0, 1, 0, f32({1})}, kInvalid, {"step is 0"});
}

}  // namespace
}  // namespace foothill::test
