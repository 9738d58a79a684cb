#include <cmath>

#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(Extremes, Rows) {
  const HostTensor x = f32({1, 5, 7, 2}, {2, 2});
  expectRow(OP(Amax), {f32({1, 3, 2}), ints({0}), false, f32({3}, {})}, "rank 1");
  expectRow(OP(Amax), {f32({1, NAN, -0.0, 0, 0, -0.0}, {3, 2}), ints({1}), false, f32({NAN, 0, 0})});
  expectRow(OP(Amin), {f32({NAN, 1, -0.0, 0, 0, -0.0}, {3, 2}), ints({1}), false, f32({NAN, -0.0, -0.0})});
  expectRow(OP(Max), {x, f32({7})});
  expectRow(OP(Min), {i8({3, -128}), i8({-128}, {})});
  expectRow(OP(MaxV2), {x, ints({0}), true, false, f32({7, 5}, {1, 2})});
  expectRow(OP(Aminmax), {x, ints({1}), false, f32({1, 2}), f32({5, 7})});
  expectRow(OP(AminmaxAll), {x, f32({1}, {}), f32({7}, {})});
  expectRow(OP(AminmaxDim), {x, 0, false, f32({1, 2}), f32({7, 5})});
}

TEST(Extremes, FirstPlaces) {
  constexpr int64_t kBig = int64_t{1} << 53;
  const HostTensor x = f32({2, 7, 7, 2, 9, NAN, NAN, 0}, {2, 4});
  expectRow(OP(ArgMax), {x, 1, false, i32({1, 1})});
  expectRow(OP(ArgMin), {x, -1, false, i64({0, 1})});
  expectRow(OP(ArgMax), {i64({kBig, kBig + 1}), 0, true, i64({1})}, "every bit");
  expectRow(OP(MaxDim), {x, 1, false, f32({7, NAN}), i64({1, 1})});
  expectRow(OP(MinDim), {f32({0, -0.0}), 0, true, f32({0}), i64({0})}, "zeros are equal");
}

TEST(Extremes, NeedAnElement) {
  expectRefusal(OP(Amax), {blank(kF32, {2, 0}), ints({1}), false, blank(kF32, {2})}, kInvalid, {"[2, 0]", "empty"});
  expectRefusal(OP(ArgMax), {blank(kF32, {2, 0}), 1, false, blank(kI64, {2})}, kInvalid, {"[2, 0]", "empty"});
  expectRow(OP(Amax), {blank(kF32, {2, 0}), ints({0}), false, blank(kF32, {0})});
}

TEST(Chip910BExtremes, MaxDimTakesNoInt32) {
  expectRefusal(OP(MaxDim), {i32({1, 2}), 0, true, i32({2}), i64({1})}, kInvalid, {"self", "INT32"});
}

}  // namespace
}  // namespace foothill::test
