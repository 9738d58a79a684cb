#include "math/suppression.h"

#include "math/axis.h"
#include "math/boxes.h"
#include "math/indexed.h"
#include "math/rotated_boxes.h"
#include "ops/common/definition.h"
#include "ops/older/definitions.h"

namespace foothill::ops::older {
namespace {

// `corners` is [4, L, N], and may have either end of a diagonal first.
Survivors suppressUpright(Value corners, Value scores, Value eligible, int64_t limit, const Term& mostOverlap) {
  const Value one = slice(corners, 0, 0, 2), other = slice(corners, 0, 2, 2);
  const Value ordered = concat({minimum(one, other), maximum(one, other)}, 0);
  return suppress(ordered, scores, eligible, limit, [&](Value some, Value all) {
    const Boxes a = Boxes::ofCorners(some, 0), b = Boxes::ofCorners(all, 0);
    return overlapOf(sharedArea(a, b), a.area(), b.area()) > mostOverlap;
  });
}

// From [N, F] to [F, 1, N].
Value asOneLine(Value rows) { return unsqueeze(transpose(rows), 1); }

Value countOf(Value valid) { return pick(sum(cast(valid, DType::kI64), 1), 1, 0); }

}  // namespace

// The first result keeps the length that it came with, and so is padded with zeros whatever is asked.
void suppressBoxes(const Call& call) {
  const int64_t count = call.floatsOfRank(0, 2).extent(0), room = call.outputs[0].count();
  const Value scores = call.floats(1, Shape{1, count});
  const Survivors kept = suppressUpright(asOneLine(call.floats(0, Shape{count, 4})), scores, scores > call.number(4),
                                         room, call.number(3));
  const Value valid = kept.valid & (iota(call.g, room) < call.integers(2, {}));
  call.give(0, where(valid, kept.places, 0));
  call.give(1, countOf(valid));
}

// A row has the corners and the score, and perhaps three numbers that only align it. The rows stay in their order.
void suppressWithMask(const Call& call) {
  const Value rows = call.floatsOfRank(0, 2);
  const int64_t count = rows.extent(0);
  if (rows.extent(1) != 8) require::shapeIs(call.input(0), Shape{count, 5});
  const Value scores = unsqueeze(pick(rows, 1, 4), 0), everyBox = full(call.g, scores.shape(), 1, DType::kBool);
  const Survivors kept = suppressUpright(asOneLine(slice(rows, 1, 0, 4)), scores, everyBox, count,
                                         call.attribute<float>("iou_threshold", 0.5F));
  call.give(0, slice(rows, 1, 0, 5));
  call.give(1, iota(call.g, count));
  call.give(2, scatter(full(call.g, scores.shape(), 0, DType::kBool), 1, kept.places, kept.valid, FOOTHILL_REDUCE_ADD));
}

// Each class by itself, and then the best of all classes.
void suppressByClass(const Call& call) {
  for (const char* option : {"change_coordinate_frame", "transpose_box"}) {
    if (call.flag(option)) refuse("{} is true, but must be false", option);
  }
  const Value given = call.floatsOfRank(1, 3);
  require::notEmpty(call.input(1));
  const int64_t batch = given.extent(0), count = given.extent(1), classes = given.extent(2);
  const int64_t each = std::min(count, call.integer("max_size_per_class", 1, INT32_MAX));
  const int64_t total = call.integer("max_total_size", 1, INT32_MAX), taken = std::min(total, classes * each);
  const int64_t sets = call.floatsOfRank(0, 4).extent(2) == 1 ? 1 : classes;
  const Value boxes = permute(call.floats(0, Shape{batch, count, sets, 4}), Shape{3, 0, 2, 1});
  const Value corners = flatten(broadcastTo(boxes, Shape{4, batch, classes, count}), 1, 2);
  const Value scores = flatten(transpose(given), 0, 1);
  const Survivors kept = suppressUpright(corners, scores, scores > call.attribute<float>("score_threshold"), each,
                                         call.attribute<float>("iou_threshold"));

  // Every score that passed the threshold is above -inf.
  const Shape perImage{batch, classes * each};
  const Value candidates = where(kept.valid, gather(scores, 1, kept.places), -kNoLimit);
  const Ranked best = topK(reshape(candidates, perImage), 1, taken, true);
  const Value valid = best.values > -kNoLimit, ofClass = best.indices / each;
  const Value places = ofClass * count + gather(reshape(kept.places, perImage), 1, best.indices);
  const Value chosen =
      gather(reshape(corners, Shape{4, batch, classes * count}), 2, broadcastTo(places, Shape{4, batch, taken}));
  const auto padded = [&](Value x) { return padAlong(where(valid, x, 0), -1, 0, total - taken); };
  call.give(0, moveAxis(padded(chosen), 0, 2));
  call.give(1, padded(best.values));
  call.give(2, padded(ofClass));
  call.give(3, countOf(valid));
}

// Boxes meet only those of their own label. One label serves all.
void suppressRotated(const Call& call) {
  const int64_t count = call.floatsOfRank(0, 2).extent(0);
  const Value rows = call.floats(0, Shape{count, 5}), scores = call.floats(1, Shape{1, count});
  const Value labels = call.integers(2, Shape{call.input(2).count() == 1 ? 1 : count, 1});
  const int64_t most = call.integer("max_output_size", -1, INT64_MAX, -1);
  const int64_t limit = most < 0 ? count : std::min(most, count);
  const bool hasCorners = call.integer("mode", 0, 1, 0) == 1;
  const auto boxesOf = [&](Value numbers) {
    if (!hasCorners) return RotatedBoxes::ofCentres(numbers);
    RotatedBoxes boxes = RotatedBoxes::ofCorners(numbers);
    boxes.angle = -boxes.angle;
    return boxes;
  };
  const auto tooClose = [&](Value some, Value all) {
    const RotatedBoxes a = boxesOf(some), b = boxesOf(all);
    const Value isAlike = equal(slice(some, 0, 5, 1), slice(all, 0, 5, 1));
    return isAlike & (overlapOf(sharedArea(a, b), a.area(), b.area()) > call.attribute<float>("iou_threshold"));
  };
  const Value labelled = concat({rows, broadcastTo(cast(labels, DType::kF32), Shape{count, 1})}, 1);
  const Survivors kept =
      suppress(asOneLine(labelled), scores, scores >= call.attribute<float>("score_threshold", 0), limit, tooClose);
  const Value places = padAlong(flatten(kept.places), 0, 0, count - limit), found = pick(countOf(kept.valid), 0, 0);
  call.give(0, selectAlong(rows, 0, places));
  call.give(1, places);
  call.g.resize(call.outputs[0], rows.shape(), 0, found);
  call.g.resize(call.outputs[1], places.shape(), 0, found);
}

}  // namespace foothill::ops::older
