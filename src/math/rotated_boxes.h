#pragma once

#include <numbers>

#include "ir/graph.h"

namespace foothill {

inline constexpr double kRadiansPerDegree = std::numbers::pi / 180;

// Boxes that are turned about their centres, from x toward y. Each member is F64, with a first axis of extent 1. Two
// sets of one rank broadcast.
struct RotatedBoxes {
  Value x;
  Value y;
  Value width;
  Value height;
  Value angle;

  // From x, y, the width, the height and the angle in degrees along the first axis.
  static RotatedBoxes ofCentres(Value numbers);
  // From x1, y1, x2 and y2 before the turn, and the angle.
  static RotatedBoxes ofCorners(Value numbers);

  Value area() const;
};

// A box whose area is not positive shares none.
Value sharedArea(const RotatedBoxes& a, const RotatedBoxes& b);

}  // namespace foothill
