#pragma once

#include "ir/graph.h"

// Upright boxes, in F32. Two sets of them broadcast.
namespace foothill {

struct Boxes {
  Value left;
  Value top;
  Value right;
  Value bottom;

  // From x1, y1, x2 and y2 along `axis`, which keeps an extent of 1.
  static Boxes ofCorners(Value numbers, int axis);
  // From the centre's x and y, the width and the height.
  static Boxes ofCentres(Value numbers, int axis);

  Value width() const;
  Value height() const;
  // With `margin` added to both sides' lengths.
  Value area(double margin = 0) const;
};

// The area that the two share, with `margin` added to both its sides' lengths.
Value sharedArea(const Boxes& a, const Boxes& b, double margin = 0);
// The least boxes that hold both.
Boxes hullOf(const Boxes& a, const Boxes& b);

// What the shared area is divided by: the union (IoU), or the area of the true box (IoF).
enum class OverlapOf { kUnion, kTruth };
Value overlapDivisor(Value shared, const Boxes& boxes, const Boxes& truths, OverlapOf of, double margin = 0);

// The IoU from three areas, which is 0 if nothing is shared.
Value overlapOf(Value shared, Value area, Value otherArea);

// What is taken off an overlap: the share of the hull that neither box covers (GIoU), the distance of the centres
// (DIoU), or that and the difference of the angles (CIoU).
enum class Penalty { kEmptyHull, kDistance, kDistanceAndAngle };

struct PenalisedOverlap {
  Value overlap;
  Value angle;  // atan(width / height) of the true box, less that of the other
};
PenalisedOverlap penalisedOverlap(const Boxes& boxes, const Boxes& truths, OverlapOf of, Penalty penalty);
// Those of the boxes and of the truths, which do not broadcast. As is usual, the weight of the angles is a constant.
std::array<Boxes, 2> penalisedOverlapGradients(Value grad, const Boxes& boxes, const Boxes& truths, OverlapOf of,
                                               Penalty penalty);

}  // namespace foothill
