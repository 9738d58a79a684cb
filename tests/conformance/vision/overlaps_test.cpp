#include <cmath>
#include <numbers>

#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(Iou, DividesTheSharedAreaByTheUnionOrTheTrueBox) {
  const HostTensor boxes = f32({0, 0, 2, 2, 1, 1, 4, 3}, {2, 4}),
                   truths = f32({0, 0, 2, 4, 3, 0, 5, 2, 8, 8, 9, 9}, {3, 4});
  expectRow(OP(Iou), {boxes, truths, "iou", 0, false, f32({4.0 / 8, 0, 0, 2.0 / 12, 1.0 / 9, 0}, {2, 3})}, ulps(1));
  expectRow(OP(Iou), {boxes, truths, "iof", 0, false, f32({4.0 / 8, 0, 0, 2.0 / 8, 1.0 / 4, 0}, {2, 3})}, ulps(1));
  expectRow(OP(Iou), {boxes, f32({0, 0, 2, 4, 3, 0, 5, 2}, {2, 4}), "iou", 1, true, f32({9.0 / 15, 4.0 / 17}, {2, 1})},
            ulps(1), "eps lengthens every side");
}

// The first box is 2 x 2 about (1, 1), and the second 4 x 2 about (3, 2). They share 1 of 11, in a hull of 5 x 3.
double completeOverlapOf(double overlap) {
  const double mismatch = std::pow((std::atan(2) - std::atan(1)) * 2 / std::numbers::pi, 2);
  return overlap - 5.0 / 34 - mismatch * mismatch / (1 - overlap + mismatch);
}

TEST(CIoU, PenalisesDistanceAndShape) {
  const double angle = std::atan(2) - std::atan(1), want = completeOverlapOf(1.0 / 11);
  const HostTensor box = f32({0, 0, 2, 2}, {4, 1}), truth = f32({1, 1, 5, 3}, {4, 1});
  expectRow(OP(CIoU),
            {f32({1, 1, 2, 2}, {4, 1}), f32({3, 2, 4, 2}, {4, 1}), true, false, "iou", f32({want}, {1, 1}),
             f32({angle}, {1, 1})},
            within(1e-6));
  expectRow(OP(CIoU), {box, truth, false, false, "iof", f32({completeOverlapOf(1.0 / 8)}, {1, 1}), nullptr},
            within(1e-6));
  expectRow(
      OP(CIoU),
      {box, f32({1, 0, 1, 0, 5, 2, 3, 2}, {4, 2}), false, true, "iou", f32({want, 1}, {2, 1}), f32({angle, 0}, {2, 1})},
      within(1e-6), "a box overlaps itself fully");
}

TEST(Chip950CIoU, TakesMultiplesOf1024) {
  const HostTensor boxes = full(kF32, {4, 1024}, 2);
  expectRowIn(kDense, OP(CIoU), {boxes, boxes, true, false, "iou", full(kF32, {1, 1024}, 1), full(kF32, {1, 1024}, 0)},
              within(1e-6));
}

}  // namespace
}  // namespace foothill::test
