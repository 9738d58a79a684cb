#include "math/boxes.h"

#include <numbers>

#include "ir/layout.h"
#include "math/pointwise.h"

namespace foothill {

Boxes Boxes::ofCorners(Value numbers, int axis) {
  const auto number = [&](int place) { return slice(numbers, axis, place, 1); };
  return {number(0), number(1), number(2), number(3)};
}

Boxes Boxes::ofCentres(Value numbers, int axis) {
  const auto [x, y, width, height] = ofCorners(numbers, axis);
  return {x - width / 2, y - height / 2, x + width / 2, y + height / 2};
}

Value Boxes::width() const { return right - left; }
Value Boxes::height() const { return bottom - top; }
Value Boxes::area(double margin) const { return (width() + margin) * (height() + margin); }

Value sharedArea(const Boxes& a, const Boxes& b, double margin) {
  return relu(minimum(a.right, b.right) - maximum(a.left, b.left) + margin) *
         relu(minimum(a.bottom, b.bottom) - maximum(a.top, b.top) + margin);
}

Boxes hullOf(const Boxes& a, const Boxes& b) {
  return {minimum(a.left, b.left), minimum(a.top, b.top), maximum(a.right, b.right), maximum(a.bottom, b.bottom)};
}

Value overlapDivisor(Value shared, const Boxes& boxes, const Boxes& truths, OverlapOf of, double margin) {
  return of == OverlapOf::kTruth ? truths.area(margin) : boxes.area(margin) + truths.area(margin) - shared;
}

CompleteOverlap completeOverlap(const Boxes& boxes, const Boxes& truths, OverlapOf of) {
  constexpr double kTiny = 1e-9;  // keeps every divisor from 0
  const Value shared = sharedArea(boxes, truths);
  const Value overlap = shared / (overlapDivisor(shared, boxes, truths, of) + kTiny);

  const Boxes hull = hullOf(boxes, truths);
  const Value across = (truths.left + truths.right) - (boxes.left + boxes.right);
  const Value down = (truths.top + truths.bottom) - (boxes.top + boxes.bottom);
  const Value distance = (square(across) + square(down)) / 4 / (square(hull.width()) + square(hull.height()) + kTiny);

  const auto angleOf = [&](const Boxes& box) { return atan(box.width() / (box.height() + kTiny)); };
  const Value angle = angleOf(truths) - angleOf(boxes);
  const Value mismatch = square(angle * (2 / std::numbers::pi));
  return {overlap - distance - square(mismatch) / (1 - overlap + mismatch + kTiny), angle};
}

}  // namespace foothill
