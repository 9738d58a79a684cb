#include <algorithm>
#include <cmath>

#include "tests/support/harness.h"
#include "tests/support/named.h"
#include "tests/support/slopes.h"

namespace foothill::test {
namespace {

constexpr int64_t kHeight = 5, kWidth = 7;

// With zeros outside the plane.
double bilinear(const Reals& images, int64_t plane, double y, double x) {
  double total = 0;
  for (const double row : {std::floor(y), std::floor(y) + 1}) {
    for (const double column : {std::floor(x), std::floor(x) + 1}) {
      if (row < 0 || row >= kHeight || column < 0 || column >= kWidth) continue;
      total += (1 - std::abs(y - row)) * (1 - std::abs(x - column)) *
               images[plane * kHeight * kWidth + std::lround(row * kWidth + column)];
    }
  }
  return total;
}

// Where the samples of a bin lie along one axis, as in Mask R-CNN.
Reals samplesOfBin(double low, double high, int64_t bin, double bins, int64_t count, int64_t endMode) {
  const double start = low / 2 - (endMode >= 2 ? 0.5 : 0), length = (high + (endMode == 1 ? 1 : 0) - low) / 2;
  const double size = (endMode >= 2 ? length : std::max(length, 1.0)) / bins;
  Reals places(static_cast<size_t>(count > 0 ? static_cast<double>(count) : std::ceil(size)));
  double next = 0.5;
  for (double& place : places)
    place = start + size * (static_cast<double>(bin) + next++ / static_cast<double>(places.size()));
  return places;
}

void expectRoiAlign(int64_t count, int64_t endMode, int64_t channels = 2) {
  // Inside, over every edge, under a pixel wide, of no size, and far larger than the image.
  const Reals rois{1,   1.25, 0.5, 11, 7.75, 0, -5.25, -4.5, 19.5,  14.25,  1,  4, 4,
                   4.5, 5,    0,   3,  3,    3, 3,     1,    -60.5, -40.25, 50, 31};
  const Shape shape{2, channels, kHeight, kWidth}, bins{5, channels, 2, 3};
  Reals x = exactReals(shape, 1), y(elementCount(bins));
  const Reals grad = exactReals(bins, 2);
  const auto loss = [&] {
    for (int64_t k = 0; k < std::ssize(y); ++k) {
      const double* roi = &rois[k / 6 / channels * 5];
      const Reals rows = samplesOfBin(roi[2], roi[4], k / 3 % 2, 2, count, endMode);
      const Reals columns = samplesOfBin(roi[1], roi[3], k % 3, 3, count, endMode);
      y[k] = 0;
      for (const double row : rows) {
        for (const double column : columns) {
          if (row < -1 || row > kHeight || column < -1 || column > kWidth) continue;
          y[k] += bilinear(x, std::lround(roi[0]) * channels + k / 6 % channels, std::clamp(row, 0.0, kHeight - 1.0),
                           std::clamp(column, 0.0, kWidth - 1.0)) /
                  static_cast<double>(rows.size() * columns.size());
        }
      }
    }
    return dotOf(y, grad);
  };
  loss();
  const HostTensor regions = rounded(kF32, {5, 5}, rois);
  expectRow(OP(ROIAlign), {rounded(kF32, shape, x), regions, 0.5, 2, 3, count, endMode, rounded(kF32, bins, y)},
            within(1e-5));
  if (channels > 1) return;
  expectRow(OP(ROIAlignBackward),
            {rounded(kF32, bins, grad), regions, ints(shape), 3, 2, 0.5, count, endMode,
             rounded(kF32, shape, slopesOf(loss, x))},
            within(1e-5));
}

TEST(RoiAlign, FollowsItsFormulaAndSlopes) {
  expectRoiAlign(2, 0, 1);
  expectRoiAlign(0, 2, 1);
  expectRoiAlign(-1, 1, 2);
  expectRoiAlign(3, 3, 17);
}

TEST(RoiAlign, ReadsOnlyItsRegion) {
  const HostTensor image = f32({3, 3, 3, kNaN}, {1, 1, 1, 4});
  expectRow(OP(ROIAlign), {image, f32({0, 0, 0, 2, 1}, {1, 5}), 1, 1, 1, 2, 0, f32({3}, {1, 1, 1, 1})});
  expectFault(OP(ROIAlign), {image, f32({1, 0, 0, 2, 1}, {1, 5}), 1, 1, 1, 2, 0, blank(kF32, {1, 1, 1, 1})});
  expectRow(
      OP(ROIAlignBackward),
      {blank(kF32, {0, 1, 1, 1}), blank(kF32, {0, 5}), ints({1, 1, 1, 2}), 1, 1, 1, 2, 0, f32({0, 0}, {1, 1, 1, 2})},
      "no regions");
}

// A window of 2 x 3 with strides of 2 and 3, dilations of 2 and 1, and padding of 1, 0, 1 and 2 stops in 2 x 3 places.
void expectDeformable(int64_t groups, int64_t offsetGroups, bool modulated) {
  constexpr int64_t kChannels = 4, kFilters = 2, kPlaces = 6, kTaps = 6;
  const int64_t parts = modulated ? 3 : 2, share = kChannels / groups;
  const Shape images{2, kChannels, kHeight, kWidth}, weights{kFilters, share, 2, 3}, features{2, kFilters, 2, 3};
  const Shape offsets{2, parts * offsetGroups * kTaps, 2, 3}, patchShape{2, kChannels, 4, 9};
  Reals x = exactReals(images, 1), w = exactReals(weights, 2), bias = exactReals({kFilters}, 3);
  Reals moves = exactReals(offsets, 4, 2), patches(elementCount(patchShape)), y(elementCount(features));
  for (double& move : moves) move += 1.0 / 128;  // off the corners, which have no slope
  const Reals grad = exactReals(features, 5);
  const auto loss = [&] {
    for (size_t k = 0; k < y.size(); ++k) y[k] = bias[k / kPlaces % kFilters];
    for (int64_t k = 0; k < std::ssize(patches); ++k) {
      const int64_t n = k / 36 / kChannels, c = k / 36 % kChannels, i = k / 18 % 2, u = k / 9 % 2, j = k / 3 % 3,
                    v = k % 3;
      const auto move = [&](int64_t part) {
        return moves[(((n * parts + part) * offsetGroups + c / (kChannels / offsetGroups)) * kTaps + u * 3 + v) *
                         kPlaces +
                     i * 3 + j];
      };
      patches[k] = (modulated ? move(2) : 1) * bilinear(x, k / 36, static_cast<double>(2 * i + 2 * u - 1) + move(1),
                                                        static_cast<double>(3 * j + v - 1) + move(0));
      for (int64_t m = 0; m < kFilters; ++m) {
        if (m / (kFilters / groups) != c / share) continue;
        y[(n * kFilters + m) * kPlaces + i * 3 + j] += patches[k] * w[(m * share + c % share) * kTaps + u * 3 + v];
      }
    }
    return dotOf(y, grad);
  };
  const auto of = [](const Reals& values, const Shape& shape) { return rounded(kF32, shape, values); };
  const Named row{{"x", of(x, images)},
                  {"weight", of(w, weights)},
                  {"offset", of(moves, offsets)},
                  {"kernelSize", ints({2, 3})},
                  {"stride", ints({1, 1, 2, 3})},
                  {"padding", ints({1, 0, 1, 2})},
                  {"dilation", ints({1, 1, 2, 1})},
                  {"groups", groups},
                  {"deformableGroups", offsetGroups},
                  {"modulated", modulated}};
  const Named grads{{"gradOutput", of(grad, features)},
                    {"gradInput", of(slopesOf(loss, x), images)},
                    {"gradWeight", of(slopesOf(loss, w), weights)},
                    {"gradOffset", of(slopesOf(loss, moves), offsets)},
                    {"gradBias", of(slopesOf(loss, bias), {kFilters})}};
  loss();
  const Named forward =
      row.with({{"bias", of(bias, {kFilters})}, {"out", of(y, features)}, {"deformOut", of(patches, patchShape)}});
  expectRow(OP(DeformableConv2d), forward, within(1e-5));
  expectRow(OP(DeformableConv2dBackward), row.with(grads).with("offsetOut", of(patches, patchShape)), within(1e-5));
  expectRefusal(OP(DeformableConv2d), forward.with("modulated", !modulated), {"offset"});
  expectRefusal(OP(DeformableConv2d), forward.with("stride", ints({1, 2, 3, 1})), {"stride", "1, 1"});
}

TEST(DeformableConv2d, FollowsItsFormulaAndSlopes) {
  expectDeformable(1, 2, true);
  expectDeformable(2, 1, false);
}

}  // namespace
}  // namespace foothill::test
