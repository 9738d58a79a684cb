#pragma once

#include "base/shape.h"

namespace foothill {

// In the x, w and output of a Convolution node, the axes of the image begin here.
inline constexpr int kFirstImageAxis = 3;

// How a window moves along one axis of an image.
struct Slide {
  int64_t extent = 1;  // of the image
  int64_t size = 1;    // of the window, in elements that it reads
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t before = 0;  // padding
  int64_t after = 0;
  int64_t count = 1;  // of places where the window stops

  int64_t span() const { return (size - 1) * dilation + 1; }
  // From the first element of the first window to the last of the last.
  int64_t reach() const { return (count - 1) * stride + span(); }
};

// How many of first, first + step... lie below `limit`.
constexpr int64_t countBelow(int64_t limit, int64_t first, int64_t step) {
  return limit > first ? (limit - first - 1) / step + 1 : 0;
}

// A window that moves along the last 1 to 3 axes of a tensor.
struct Window {
  static constexpr int kMaxAxes = 3;

  int axes = 0;
  Slide slides[kMaxAxes];

  Slide& operator[](int axis) { return slides[axis]; }
  const Slide& operator[](int axis) const { return slides[axis]; }
  // `leading`, followed by that member of each slide.
  Shape shape(Dims leading, int64_t Slide::*member) const {
    Shape result(leading);
    for (int axis = 0; axis < axes; ++axis) result.push(slides[axis].*member);
    return result;
  }
};

}  // namespace foothill
