#include "math/boxes.h"

#include <numbers>

#include "ir/layout.h"
#include "math/pointwise.h"

namespace foothill {
namespace {

constexpr double kTinyDivisor = 1e-9;  // keeps every divisor from 0
constexpr double kMismatchScale = 4 / (std::numbers::pi * std::numbers::pi);

Value aspectAngle(const Boxes& box) { return atan(box.width() / (box.height() + kTinyDivisor)); }

// The terms of the penalised overlaps.
struct BoxPair {
  BoxPair(const Boxes& boxes, const Boxes& truths, OverlapOf of) : hull(hullOf(boxes, truths)) {
    const Value shared = sharedArea(boxes, truths);
    united = overlapDivisor(shared, boxes, truths, OverlapOf::kUnion) + kTinyDivisor;
    divisor = of == OverlapOf::kUnion ? united : truths.area() + kTinyDivisor;
    overlap = shared / divisor;
    hullArea = hull.area() + kTinyDivisor;

    across = (truths.left + truths.right) - (boxes.left + boxes.right);
    down = (truths.top + truths.bottom) - (boxes.top + boxes.bottom);
    diagonal = square(hull.width()) + square(hull.height()) + kTinyDivisor;
    distance = (square(across) + square(down)) / 4 / diagonal;

    angle = aspectAngle(truths) - aspectAngle(boxes);
    mismatch = square(angle) * kMismatchScale;
    mismatchWeight = mismatch / (1 - overlap + mismatch + kTinyDivisor);
  }

  Boxes hull;
  Value united, divisor, overlap, hullArea;
  Value across, down;  // twice the way from centre to centre
  Value diagonal;      // squared, as is the distance
  Value distance;
  Value angle, mismatch, mismatchWeight;
};

}  // namespace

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

Value overlapOf(Value shared, Value area, Value otherArea) {
  return where(shared > 0, shared / (area + otherArea - shared), 0);
}

PenalisedOverlap penalisedOverlap(const Boxes& boxes, const Boxes& truths, OverlapOf of, Penalty penalty) {
  const BoxPair pair(boxes, truths, of);
  if (penalty == Penalty::kEmptyHull) return {pair.overlap - (pair.hullArea - pair.united) / pair.hullArea, pair.angle};
  const Value near = pair.overlap - pair.distance;
  return {penalty == Penalty::kDistance ? near : near - pair.mismatch * pair.mismatchWeight, pair.angle};
}

std::array<Boxes, 2> penalisedOverlapGradients(Value grad, const Boxes& boxes, const Boxes& truths, OverlapOf of,
                                               Penalty penalty) {
  const BoxPair pair(boxes, truths, of);
  const bool byHull = penalty == Penalty::kEmptyHull;
  const Value zero = grad.graph->constant(0, DType::kF32);
  // Each of these is the gradient of the term that it names.
  const Value divisor = -grad * pair.overlap / pair.divisor;
  const Value united = (of == OverlapOf::kUnion ? divisor : zero) + (byHull ? grad / pair.hullArea : zero);
  const Value shared = grad / pair.divisor - united;
  const Value hullArea = byHull ? -grad * pair.united / square(pair.hullArea) : zero;
  const Value diagonal = byHull ? zero : grad * pair.distance / pair.diagonal;
  const Value offset = byHull ? zero : -grad / (2 * pair.diagonal);
  const Value angle =
      penalty == Penalty::kDistanceAndAngle ? -grad * pair.mismatchWeight * pair.angle * (2 * kMismatchScale) : zero;

  const Value sharedWidth = relu(minimum(boxes.right, truths.right) - maximum(boxes.left, truths.left));
  const Value sharedHeight = relu(minimum(boxes.bottom, truths.bottom) - maximum(boxes.top, truths.top));
  const Value innerX = where(sharedWidth > 0, shared * sharedHeight, 0);
  const Value innerY = where(sharedHeight > 0, shared * sharedWidth, 0);
  const Value outerX = hullArea * pair.hull.height() + 2 * diagonal * pair.hull.width();
  const Value outerY = hullArea * pair.hull.width() + 2 * diagonal * pair.hull.height();
  // An edge bounds the shared area or the hull, and half of each where it lies on the other box's.
  const auto bounding = [](Value inward, Value inner, Value outer) {
    return (inner + outer + sign(inward) * (inner - outer)) / 2;
  };
  const auto edgesOf = [&](const Boxes& own, const Boxes& other, Value area, double side) {
    const Value turn = side * angle / (square(own.width()) + square(own.height()) + kTinyDivisor);
    const Value width = area * own.height() + turn * own.height(), height = area * own.width() - turn * own.width();
    const Value x = side * offset * pair.across, y = side * offset * pair.down;
    return Boxes{x - width - bounding(own.left - other.left, innerX, outerX),
                 y - height - bounding(own.top - other.top, innerY, outerY),
                 x + width + bounding(other.right - own.right, innerX, outerX),
                 y + height + bounding(other.bottom - own.bottom, innerY, outerY)};
  };
  return {edgesOf(boxes, truths, united, -1),
          edgesOf(truths, boxes, of == OverlapOf::kTruth ? united + divisor : united, 1)};
}

}  // namespace foothill
