#include "math/boxes.h"
#include "math/rotated_boxes.h"
#include "ops/common/elements.h"
#include "ops/older/definitions.h"

namespace foothill::ops::older {
namespace {

OverlapOf overlapMode(const Call& call) {
  return call.choice("mode", {"iou", "iof"}) == 0 ? OverlapOf::kUnion : OverlapOf::kTruth;
}

// [4, N]
Value boxColumns(const Call& call, size_t place) {
  const Value numbers = call.floatsOfRank(place, 2);
  return call.floats(place, Shape{4, numbers.extent(1)});
}

Boxes boxesAlong(const Call& call, Value numbers, int axis) {
  return call.flag("trans") ? Boxes::ofCentres(numbers, axis) : Boxes::ofCorners(numbers, axis);
}

PenalisedOverlap giveOverlap(const Call& call, Penalty penalty) {
  const Value boxes = boxColumns(call, 0);
  const Boxes truths = call.flag("is_cross", true) ? boxesAlong(call, transpose(boxColumns(call, 1)), 1)
                                                   : boxesAlong(call, call.floats(1, boxes.shape()), 0);
  const PenalisedOverlap result = penalisedOverlap(boxesAlong(call, boxes, 0), truths, overlapMode(call), penalty);
  call.give(0, result.overlap);
  return result;
}

void giveOverlapGradients(const Call& call, Penalty penalty) {
  if (call.flag("is_cross", true)) refuse("is_cross is true, but must be false for a gradient");
  const Value boxes = boxColumns(call, 1);
  const Boxes truths = boxesAlong(call, call.floats(2, boxes.shape()), 0);
  require::countIs(call.input(0), boxes.extent(1));
  const std::array<Boxes, 2> grads = penalisedOverlapGradients(flatten(call.floats(0)), boxesAlong(call, boxes, 0),
                                                               truths, overlapMode(call), penalty);
  for (size_t place = 0; place < grads.size(); ++place) {
    const auto [left, top, right, bottom] = grads[place];
    call.give(place, call.flag("trans")
                         ? concat({left + right, top + bottom, (right - left) / 2, (bottom - top) / 2}, 0)
                         : concat({left, top, right, bottom}, 0));
  }
}

// From [B, 5, N] and [B, 5, K], to meet as [1, B, N, K].
std::array<RotatedBoxes, 2> rotatedPairs(const Call& call) {
  const int64_t batch = call.floatsOfRank(0, 3).extent(0);
  const auto boxesOf = [&](size_t place, int spare) {
    const Value numbers = call.floats(place, Shape{batch, 5, call.floatsOfRank(place, 3).extent(2)});
    const Value spread = unsqueeze(transpose(numbers, 0, 1), spare);
    return call.flag("trans") ? RotatedBoxes::ofCorners(spread) : RotatedBoxes::ofCentres(spread);
  };
  return {boxesOf(0, 3), boxesOf(1, 2)};
}

}  // namespace

// Unlike aclnnIou, it has a row for each true box, and adds eps to the boxes' sides alone.
void plainOverlap(const Call& call) {
  const auto rowsOf = [&](size_t place) { return call.floats(place, Shape{call.floatsOfRank(place, 2).extent(0), 4}); };
  const Boxes boxes = Boxes::ofCorners(transpose(rowsOf(0)), 0), truths = Boxes::ofCorners(rowsOf(1), 1);
  const Value shared = sharedArea(boxes, truths);
  call.give(0, shared / overlapDivisor(shared, boxes, truths, overlapMode(call), call.attribute<float>("eps", 1)));
}

void generalisedOverlap(const Call& call) { giveOverlap(call, Penalty::kEmptyHull); }
void distanceOverlap(const Call& call) { giveOverlap(call, Penalty::kDistance); }
// atan_sub_flag only lets a chip leave the second result unwritten.
void aspectOverlap(const Call& call) { call.give(1, giveOverlap(call, Penalty::kDistanceAndAngle).angle); }

void generalisedOverlapGradient(const Call& call) { giveOverlapGradients(call, Penalty::kEmptyHull); }
void distanceOverlapGradient(const Call& call) { giveOverlapGradients(call, Penalty::kDistance); }
// The fourth input is the angle that the boxes give.
void aspectOverlapGradient(const Call& call) { giveOverlapGradients(call, Penalty::kDistanceAndAngle); }

void rotatedSharedAreas(const Call& call) {
  const auto [boxes, queries] = rotatedPairs(call);
  call.give(0, sharedArea(boxes, queries));
}

void rotatedOverlap(const Call& call) {
  if (!call.flag("is_cross", true)) refuse("is_cross is false, but must be true");
  // A chip's slack in telling whether a corner touches an edge. Nothing is asked here that rounding could tip.
  constexpr float kMostSlack = 1e-3F;
  const auto slack = call.attribute<float>("value", 0);
  if (!(slack >= 0 && slack <= kMostSlack)) refuse("value is {}, but must be from 0 to {}", slack, kMostSlack);
  const auto [boxes, queries] = rotatedPairs(call);
  const Value shared = sharedArea(boxes, queries);
  call.give(0, overlapMode(call) == OverlapOf::kUnion ? overlapOf(shared, boxes.area(), queries.area())
                                                      : where(shared > 0, shared / boxes.area(), 0));
}

}  // namespace foothill::ops::older
