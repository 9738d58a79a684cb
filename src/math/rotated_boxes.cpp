#include "math/rotated_boxes.h"

#include "ir/layout.h"
#include "math/axis.h"
#include "math/pointwise.h"

namespace foothill {

RotatedBoxes RotatedBoxes::ofCentres(Value numbers) {
  const auto number = [&](int place) { return cast(slice(numbers, 0, place, 1), DType::kF64); };
  return {number(0), number(1), number(2), number(3), number(4) * kRadiansPerDegree};
}

RotatedBoxes RotatedBoxes::ofCorners(Value numbers) {
  const auto [left, top, right, bottom, turn] = ofCentres(numbers);
  return {(left + right) / 2, (top + bottom) / 2, right - left, bottom - top, turn};
}

Value RotatedBoxes::area() const { return width * height; }

// In the frame where a is upright about the origin, clamping b's outline to a gives the outline of what they share. Its
// area is the integral of -y dx over the four edges, and no case depends on whether two edges touch.
Value sharedArea(const RotatedBoxes& a, const RotatedBoxes& b) {
  // The corners of b go round along the first axis, and end with the first again.
  const Value corner = withUnitAxes(iota(*a.x.graph, 5), a.x.rank() - 1);
  const Value along = where(equal((corner + 1) & 2, 0), b.width, -b.width) / 2;
  const Value across = where(equal(corner & 2, 0), b.height, -b.height) / 2;
  const Value cosB = cos(b.angle), sinB = sin(b.angle), cosA = cos(a.angle), sinA = sin(a.angle);
  const Value east = (along * cosB - across * sinB) + (b.x - a.x), north = (along * sinB + across * cosB) + (b.y - a.y);
  const Value x = east * cosA + north * sinA, y = north * cosA - east * sinA;
  const Value x0 = slice(x, 0, 0, 4), x1 = slice(x, 0, 1, 4), y0 = slice(y, 0, 0, 4), y1 = slice(y, 0, 1, 4);

  const Value halfWidth = abs(a.width) / 2, halfHeight = abs(a.height) / 2;
  const Value from = clamp(x0, -halfWidth, halfWidth), to = clamp(x1, -halfWidth, halfWidth);
  const Value slope = (y1 - y0) / (x1 - x0);
  const Value start = y0 + slope * (from - x0), end = y0 + slope * (to - x0);
  const Value low = clamp(start, -halfHeight, halfHeight), high = clamp(end, -halfHeight, halfHeight);
  const Value meanHeight = low + where(equal(low, high), 0, (high - low) / (end - start) * (end - (low + high) / 2));
  const Value shared = sum(where(equal(from, to), 0, (from - to) * meanHeight), 0);

  constexpr double kRoundingShare = 1e-13;  // what the edges of a box that lies apart can leave
  return where((a.area() > 0) & (b.area() > 0) & (shared > a.area() * kRoundingShare), shared, 0);
}

}  // namespace foothill
