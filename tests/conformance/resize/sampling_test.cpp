#include "tests/support/lines.h"

namespace foothill::test {
namespace {

struct Resizer {
  const Op& op;
  int axes;
  int scales = axes;
};

// With alignCorners false, where there is one, and scales that follow from the extents.
void expectResized(std::initializer_list<Resizer> resizers, bool interpolates, bool backward,
                   const std::vector<Number>& from, const std::vector<Number>& want) {
  for (const Resizer& r : resizers) {
    Args args{line(r.axes, from), lineSize(r.axes, (backward ? from : want).size())};
    if (backward) args.emplace_back(ints(lineShape(r.axes, want.size())));
    if (interpolates) args.emplace_back(false);
    for (int axis = 0; axis < r.scales; ++axis) args.emplace_back(0.0);
    args.emplace_back(line(r.axes, want));
    expectRow(r.op, args, within(1e-5, 1e-6));
  }
}

TEST(Upsample, Nearest) {
  expectResized({{OP(UpsampleNearest1d), 1, 0},
                 {OP(UpsampleNearest1dV2), 1},
                 {OP(UpsampleNearest2d), 2, 0},
                 {OP(UpsampleNearest2dV2), 2},
                 {OP(UpsampleNearest3d), 3}},
                false, false, {1, 2, 3}, {1, 2});
  expectResized({{OP(UpsampleNearestExact1d), 1}, {OP(UpsampleNearestExact2d), 2}, {OP(UpsampleNearestExact3d), 3}},
                false, false, {1, 2, 3}, {1, 3});
  expectResized(
      {{OP(UpsampleNearest1dBackward), 1}, {OP(UpsampleNearest2dBackward), 2}, {OP(UpsampleNearest3dBackward), 3}},
      false, true, {1, 2, 4}, {3, 4});
  expectResized({{OP(UpsampleNearestExact1dBackward), 1},
                 {OP(UpsampleNearestExact2dBackward), 2},
                 {OP(UpsampleNearestExact3dBackward), 3}},
                false, true, {1, 2}, {1, 0, 2});
  expectRefusal(OP(UpsampleNearest2d), {line(2, {1}), ints({1, 0}), line(2, {1})}, kInvalid, {"outputSize"});
}

TEST(Upsample, Linear) {
  expectResized({{OP(UpsampleLinear1d), 1}, {OP(UpsampleBilinear2d), 2}, {OP(UpsampleTrilinear3d), 3}}, true, false,
                {0, 8}, {0, 2, 6, 8});
  expectResized({{OP(UpsampleLinear1dBackward), 1},
                 {OP(UpsampleBilinear2dBackward), 2},
                 {OP(UpsampleBilinear2dBackwardV2), 2},
                 {OP(UpsampleTrilinear3dBackward), 3}},
                true, true, {1, 4, 0, 0}, {4, 1});
  // Halving weighs 3, 3 and 1 at the edge.
  expectResized({{OP(UpsampleBilinear2dAA), 2}}, true, false, {0, 0, 7, 0}, {1, 3});
  expectResized({{OP(UpsampleBilinear2dAABackward), 2}}, true, true, {7, 0}, {3, 3, 1, 0});
}

TEST(Upsample, AnInfinityAtTheEndStaysOne) {
  expectResized({{OP(UpsampleLinear1d), 1}, {OP(UpsampleBilinear2d), 2}}, true, false, {0, 0, kInf},
                {0, 0, 0, kInf, kInf, kInf});
  expectResized({{OP(UpsampleLinear1dBackward), 1}}, true, true, {0, 0, 0, kInf}, {0, kInf});
}

TEST(Upsample, Cubic) {
  // Halfway between elements, the weights are -3, 19, 19 and -3 over 32.
  expectResized({{OP(UpsampleBicubic2d), 2}}, true, false, {0, 32, 0, 0}, {19, -3});
  expectResized({{OP(UpsampleBicubic2dBackward), 2}}, true, true, {32}, {-3, 19, 19, -3});
  // At a third of the size, the neighbours weigh 7 / 9 of the middle.
  expectResized({{OP(UpsampleBicubic2dAA), 2}}, true, false, {0, 23, 0}, {9});
  expectResized({{OP(UpsampleBicubic2dAAGrad), 2}}, true, true, {23}, {7, 9, 7});
}

TEST(GridSampler, Rows) {
  const HostTensor x = line(2, {4, 8}), grid = f32({0.5, 0, 2, 0}, {1, 1, 2, 2});
  expectRow(OP(GridSampler2D), {x, grid, 0, 0, true, line(2, {7, 4})}, "zeros outside");
  expectRow(OP(GridSampler2D), {x, grid, 0, 1, true, line(2, {7, 8})}, "the border outside");
  expectRow(OP(GridSampler2D), {x, grid, 0, 2, true, line(2, {7, 6})}, "reflected");
  expectRow(OP(GridSampler2D), {x, f32({1e30, 0, kNaN, 0}, {1, 1, 2, 2}), 1, 0, true, line(2, {0, 0})}, "far outside");
  expectRow(OP(GridSampler2DBackward), {line(2, {4, 0}), x, grid, 0, 1, true, flags({true, true}), line(2, {1, 3}),
                                        f32({8, 0, 0, 0}, {1, 1, 2, 2})});
  const HostTensor point = f32({0.5, 0, 0}, {1, 1, 1, 1, 3});
  expectRow(OP(GridSampler3D), {line(3, {4, 8}), point, 0, 0, true, line(3, {7})});
  expectRow(OP(GridSampler3DBackward),
            {line(3, {4}), line(3, {4, 8}), point, 0, 0, true, flags({true, false}), line(3, {1, 3}), nullptr});
  expectRefusal(OP(GridSampler2D), {x, grid, 3, 0, true, x}, kInvalid, {"interpolationMode"});
}

TEST(GridSampler, WhatIsNotReadMakesNoNaN) {
  const HostTensor x = line(2, {4, 8}), middle = f32({0.5, 0}, {1, 1, 1, 2});
  const Arg gridOnly = flags({false, true});
  expectRow(OP(GridSampler3D), {line(3, {4, 8}), f32({kInf, 0, 0}, {1, 1, 1, 1, 3}), 0, 0, true, line(3, {0})});
  expectRow(OP(GridSampler2D), {x, f32({1e30, 0}, {1, 1, 1, 2}), 2, 1, true, line(2, {8})},
            "cubic, far past the border");
  expectRow(OP(GridSampler2DBackward),
            {line(2, {kInf}), x, middle, 1, 0, true, gridOnly, nullptr, f32({0, 0}, {1, 1, 1, 2})},
            "the nearest element has no slope");
  expectRow(OP(GridSampler3DBackward),
            {line(3, {kInf}), line(3, {4, 8}), f32({9, 0, 0}, {1, 1, 1, 1, 3}), 0, 0, true, gridOnly, nullptr,
             f32({0, 0, 0}, {1, 1, 1, 1, 3})},
            within(0, 0), "nor has a point outside");
}

TEST(AffineGrid, Rows) {
  expectRow(OP(AffineGrid),
            {f32({2, 0, 10, 0, 1, 20}, {1, 2, 3}), ints({1, 1, 1, 2}), false, f32({9, 20, 11, 20}, {1, 1, 2, 2})});
}

}  // namespace
}  // namespace foothill::test
