#pragma once

#include "ops/common/images.h"

// Linear maps that treat the axes of an image one at a time: resizing, adaptive averages and their gradients.
namespace foothill::ops {

// For each of O results along an axis, T places to read and a weight for each. Both have the shape [T, O].
struct Taps {
  Value places;   // absent if the axis stays as it is
  Value weights;  // absent if all are 1
  // Some results have fewer taps. The spare ones have a weight of 0, which hides even an infinity.
  bool ragged = false;
};

// The elements at `places`, with T and O in place of `axis`.
Value tapped(Value x, int axis, Value places);

// Each takes the taps of the last axes in order. The second is the transpose of the first, and gives `extents`. Sums
// are rounded to `result` once. What is only copied keeps its dtype.
Value applyTaps(Value x, List<Taps> taps, DType result);
Value applyTapsBackward(Value grad, List<Taps> taps, Dims extents, DType result);

// The weight of the cubic convolution kernel with parameter `a`, and its derivative, at distances from 0 to 2.
Value cubicWeight(Value distance, double a);
Value cubicSlope(Value distance, double a);
inline constexpr double kSharpCubic = -0.75;

}  // namespace foothill::ops
