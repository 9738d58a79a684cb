#include <cstdlib>

#include "tests/support/lines.h"

namespace foothill::test {
namespace {

TEST(AvgPool, Rows) {
  const auto averaging = [](bool countsPadding, int64_t divisor, const HostTensor& want) {
    return Args{line(2, {2, 4, 6, 8}), ints({1, 3}), ints({1, 2}), ints({0, 1}), true, countsPadding, divisor, 0, want};
  };
  expectRow(OP(AvgPool2d), averaging(true, 0, line(2, {2, 6, 4})), "the overhang of ceilMode is no padding");
  expectRow(OP(AvgPool2d), averaging(false, 0, line(2, {3, 6, 8})));
  expectRow(OP(AvgPool2d), averaging(false, -2, line(2, {-3, -9, -4})));
  Args badMath = averaging(true, 0, line(2, {2, 6, 4}));
  badMath[7] = 9;
  expectRefusal(OP(AvgPool2d), badMath, kInvalid, {"cubeMathType is 9"});
  expectRow(OP(AvgPool3d),
            {line(3, {2, 4, 6}), ints({1, 1, 2}), ints({1}), ints({0}), false, true, 0, line(3, {3, 5})});
  expectRow(OP(AvgPool2dBackward), {line(2, {2, 4}), line(2, {0, 0, 0}), ints({1, 2}), ints({1}), ints({0}), false,
                                    true, 0, 0, line(2, {1, 3, 2})});
  expectRow(OP(AvgPool3dBackward), {line(3, {2}), line(3, {0, 0, 0}), ints({1, 1, 2}), ints({}), ints({0}), false, true,
                                    0, line(3, {1, 1, 0})});
  expectRefusal(OP(AvgPool3d), {line(3, {2}), ints({1}), ints({1}), ints({1}), false, true, 0, line(3, {2})}, kInvalid,
                {"half of the window"});
}

TEST(AdaptivePool, BinsOverlap) {
  const auto check = [](int axes, const Op& average, const Op& averageBackward, const Op& greatest,
                        const Op& greatestBackward) {
    const HostTensor x = line(axes, {2, 8, 4}), grad = line(axes, {2, 4}), places = i64({1, 1}, lineShape(axes, 2));
    expectRow(average, {x, lineSize(axes, 2), line(axes, {5, 6})});
    expectRow(averageBackward, {grad, x, line(axes, {1, 3, 2})});
    expectRow(greatest, {x, lineSize(axes, 2), line(axes, {8, 8}), places});
    expectRow(greatestBackward, {grad, x, places, line(axes, {0, 6, 0})});
  };
  check(2, OP(AdaptiveAvgPool2d), OP(AdaptiveAvgPool2dBackward), OP(AdaptiveMaxPool2d), OP(AdaptiveMaxPool2dBackward));
  check(3, OP(AdaptiveAvgPool3d), OP(AdaptiveAvgPool3dBackward), OP(AdaptiveMaxPool3d), OP(AdaptiveMaxPool3dBackward));
}

TEST(MaxPool, PadsAreTopLeftBottomRight) {
  expectRow(OP(MaxPool), {i8({-5, -7, -6}, {1, 1, 3}), ints({1, 2}), ints({}), 0, ints({0, 1, 0, 0}), ints({}), 0,
                          i8({-5, -5, -6}, {1, 1, 3})});
}

TEST(MaxPool, NeedsNoWorkspaceWithoutPadding) {
  expectRow(OP(MaxPool), {f32({1, 9, 2, 3, 4, 5, 8, 6, 7}, {1, 3, 3}), ints({2}), ints({}), 0, ints({}), ints({}), 0,
                          f32({9, 9, 8, 7}, {1, 2, 2})});
  // In checking mode every call asks for a workspace.
  if (isReferenceBackend() || isPlugInBackend() || isCheckingMode()) return;
  for (const int64_t stride : {1, 2}) {
    const int64_t count = 9 / stride + 1;
    Call call(OP(MaxPool), {blank(kF32, {1, 3, 12, 12}), ints({3}), ints({stride}), 0, ints({0, 0, 0, 0}), ints({1, 1}),
                            0, blank(kF32, {1, 3, count, count})});
    call.run();
    EXPECT_EQ(call.workspaceSize(), 0U);
  }
}

TEST(MaxPool, PlacesLieInTheImage) {
  const auto check = [](int axes, const Op& forward, const Op& backward) {
    const HostTensor x = line(axes, {-kInf, 1, kNaN, 3}), places = i32({0, 2, 3}, lineShape(axes, 3));
    const Arg size = lineSize(axes, 2), padding = axes == 2 ? ints({0, 1}) : ints({0, 0, 1});
    expectRow(forward, {x, size, ints({}), padding, ints({1}), false, line(axes, {-kInf, kNaN, 3}), places});
    expectRow(backward,
              {line(axes, {1, 2, 3}), x, places, size, ints({}), padding, ints({1}), false, line(axes, {1, 0, 2, 3})});
  };
  check(2, OP(MaxPool2dWithIndices), OP(MaxPool2dWithIndicesBackward));
  check(3, OP(MaxPool3dWithArgmax), OP(MaxPool3dWithArgmaxBackward));
}

Args dilatedByTwo(const HostTensor& indices) {
  return {line(2, {1, 9, 3}), ints({1, 2}), ints({1}), ints({0}), ints({2}), false, line(2, {3}), indices};
}

TEST(MaxPool, Dilates) { expectRow(OP(MaxPool2dWithIndices), dilatedByTwo(i32({2}, lineShape(2, 1)))); }

TEST(Chip910BMaxPool, DoesNotDilate) {
  expectRefusal(OP(MaxPool2dWithIndices), dilatedByTwo(i32({2}, lineShape(2, 1))), kInvalid, {"dilation holds 2"});
  expectRefusal(OP(MaxPool2dWithMask), dilatedByTwo(blank(kI8, {1, 1, 2, 64})), kInvalid, {"dilation holds 2"});
}

TEST(MaxPool, TheLastNaNWins) {
  const HostTensor x = f32({kNaN, 9, kNaN, 1, kNaN, 2}, {1, 2, 3});
  expectRow(OP(MaxPool2dWithIndices),
            {x, ints({2, 3}), ints({}), ints({0}), ints({1}), false, f32({kNaN}, {1, 1, 1}), i32({4}, {1, 1, 1})});
  expectRow(OP(AdaptiveMaxPool2d),
            {line(2, {kNaN, kNaN, 3}), ints({1, 2}), line(2, {kNaN, kNaN}), i64({1, 1}, lineShape(2, 2))});
}

TEST(Pool, ObeysOrRefusesTheLabelNhwc) {
  const auto nhwc = [](const HostTensor& x) { return labelled(ACL_FORMAT_NHWC, x); };
  const HostTensor x = blank(kF32, {1, 1, 2, 2});
  expectRow(OP(AdaptiveMaxPool2dBackward), {nhwc(f32({2, 9}, {1, 1, 1, 2})), nhwc(x), nhwc(i64({1, 0}, {1, 1, 1, 2})),
                                            nhwc(f32({0, 9, 2, 0}, {1, 1, 2, 2}))});
  expectRefusal(OP(AdaptiveAvgPool2d), {nhwc(x), ints({2, 2}), x}, kInvalid, {"self", "channels last"});
  expectRefusal(OP(AdaptiveAvgPool2d), {x, ints({2, 2}), nhwc(x)}, kInvalid, {"out", "channels last"});
}

TEST(MaxPool, ReadsTheLabelNhwc) {
  expectRow(
      OP(MaxPool2dWithIndices),
      {labelled(ACL_FORMAT_NHWC, f32({1, 9, 2, 8}, {1, 1, 2, 2})), ints({1, 2}), ints({}), ints({0}), ints({1}), false,
       labelled(ACL_FORMAT_NHWC, f32({2, 9}, {1, 1, 1, 2})), labelled(ACL_FORMAT_NHWC, i32({1, 0}, {1, 1, 1, 2}))});
}

TEST(MaxPool, MaskCarriesThePlacesToTheGradient) {
  const auto check = [](const HostTensor& x, int64_t size, int64_t stride, const HostTensor& y,
                        const HostTensor& want) {
    const Arg window = ints({1, size}), step = ints({stride}), none = ints({0}), one = ints({1});
    Call forward(OP(MaxPool2dWithMask), {x, window, step, none, one, false, y, blank(kI8, {1, 1, size, 64})});
    forward.run();
    EXPECT_EQ(forward.results()[0], y);
    expectRowIn(kDense, OP(MaxPool2dWithMaskBackward),
                {y, x, forward.results()[1], window, step, none, one, false, want});
  };
  expectRow(OP(MaxPool2dWithMask), {line(2, {1, 5}), ints({1, 2}), ints({}), ints({0}), ints({1}), false, line(2, {5}),
                                    unchecked(blank(kI8, {1, 1, 2, 64}))});
  expectRow(OP(MaxPool2dWithMaskBackward), {line(2, {5}), line(2, {1}), blank(kI8, {1, 1, 1, 64}), ints({1}), ints({}),
                                            ints({0}), ints({1}), false, line(2, {5})});
  check(line(2, {1, 5, 2, 3}), 2, 1, line(2, {5, 5, 3}), line(2, {0, 10, 0, 3}));
  check(line(2, {1, 5, 2}), 1, 2, line(2, {1, 2}), line(2, {1, 0, 2}));
  // This place needs three bytes.
  std::vector<Number> far(70000, 0);
  far[69835] = 7;
  check(line(2, far), 2, 69834, line(2, {0, 7}), line(2, far));
}

TEST(MaxUnpool, Rows) {
  const Arg ones = ints({1, 1, 1}), zeros = ints({0, 0, 0});
  expectRow(OP(MaxUnpool2d), {line(2, {5, 6}), i64({2, 0}, lineShape(2, 2)), lineSize(2, 3), line(2, {6, 0, 5})});
  expectRow(OP(MaxUnpool3d), {line(3, {5}), i32({1}, lineShape(3, 1)), lineSize(3, 2), ones, zeros, line(3, {0, 5})});
  expectRefusal(OP(MaxUnpool3d), {line(3, {5}), i32({0}, lineShape(3, 1)), ones, zeros, zeros, line(3, {5})}, kInvalid,
                {"stride holds 0"});
  expectRow(OP(MaxUnpool2dBackward),
            {line(2, {1, 2, 3}), line(2, {0, 0}), i64({2, 0}, lineShape(2, 2)), lineSize(2, 3), line(2, {3, 1})});
  expectRow(OP(MaxUnpool3dBackward),
            {line(3, {1, 2}), line(3, {0}), i32({1}, lineShape(3, 1)), lineSize(3, 2), ones, zeros, line(3, {2})});
}

}  // namespace
}  // namespace foothill::test
