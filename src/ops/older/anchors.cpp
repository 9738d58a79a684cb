// Matching anchors with true boxes, and pooling regions.
#include "math/axis.h"
#include "math/indexed.h"
#include "math/roi_align.h"
#include "ops/common/definition.h"
#include "ops/older/definitions.h"

namespace foothill::ops::older {
namespace {

// From [B, 5, R] to [B * R, 5].
Value regionRows(const Call& call) {
  const Value rois = call.floatsOfRank(1, 3);
  return flatten(transpose(call.floats(1, Shape{rois.extent(0), 5, rois.extent(2)})), 0, 1);
}

// [R, D, G, G]
Shape pooledShape(const Call& call, Value rois) {
  const int64_t bins = call.integer("group_size", 1, 127);
  return {rois.extent(0), call.integer("output_dim", 1, INT32_MAX), bins, bins};
}

}  // namespace

// The anchors of each cell that holds the centre of a box.
void responsibleAnchors(const Call& call) {
  const Value boxes = call.floats(0, Shape{call.floatsOfRank(0, 2).extent(0), 4});
  const Integers grid = call.extents("featmap_size", 2), strides = call.extents("strides", 2);
  const int64_t anchors = call.integer("num_base_anchors", 1, INT32_MAX), cells = grid[0] * grid[1];
  require::shapeIs(call.outputs[0], Shape{elementCount(Shape{cells, anchors})});
  const auto cellAlong = [&](int axis) {
    return cast(floor((pick(boxes, 1, axis) + pick(boxes, 1, axis + 2)) / 2 / strides[axis]), DType::kI64);
  };
  const Value row = cellAlong(1) * grid[1];
  const Value flags = updateAlong(full(call.g, Shape{cells}, 0, DType::kU8), 0, row + cellAlong(0),
                                  call.g.constant(1, DType::kU8), FOOTHILL_REDUCE_REPLACE);
  call.give(0, flatten(broadcastTo(unsqueeze(flags, 1), Shape{cells, anchors})));
}

// A responsible anchor gets 1 more than the number of its true box: the last whose best anchor it is, or else its own
// best if they overlap enough.
void assignPositiveAnchors(const Call& call) {
  const Value overlaps = call.floatsOfRank(1, 2);
  require::notEmpty(call.input(1));
  const int64_t truths = overlaps.extent(0), anchors = overlaps.extent(1);
  const Shape perAnchor{anchors}, perTruth{truths};
  const Value truth = unsqueeze(iota(call.g, truths), 1), best = unsqueeze(call.floats(5, perTruth), 1);
  const Value isBest = call.flag("gt_max_assign_all")
                           ? equal(overlaps, best)
                           : equal(unsqueeze(call.integers(6, perTruth), 1), iota(call.g, anchors));
  const Value counts = (truth < call.integers(7, {})) & (best > call.attribute<float>("min_pos_iou"));
  const Value claimed = flatten(amax(where(isBest & counts, truth + 1, 0), 0));
  const Value isClose = call.floats(3, perAnchor) > call.attribute<float>("pos_iou_thr");
  const Value chosen = where(claimed > 0, claimed, call.integers(4, perAnchor) + 1);
  const Value isPositive = notEqual(call.integers(2, perAnchor), 0) & (isClose | (claimed > 0));
  call.give(0, where(isPositive, cast(chosen, DType::kF32), call.floats(0, perAnchor)));
}

void poolSensitiveRegions(const Call& call) {
  const Value rois = regionRows(call);
  const Shape pooled = pooledShape(call, rois);
  Shape images(call.floatsOfRank(0, 4).shape());
  images[1] = pooled[1] * pooled[2] * pooled[3];
  call.give(0, positionSensitivePool(call.floats(0, images), rois, pooled[2], call.attribute<float>("spatial_scale")));
}

void poolSensitiveRegionsGradient(const Call& call) {
  const Value rois = regionRows(call);
  const Shape pooled = pooledShape(call, rois);
  const Integers size = call.extents("input_size", 2);
  const Shape images{call.input(1).shape()[0], pooled[1] * pooled[2] * pooled[3], size[0], size[1]};
  require::shapeIs(call.outputs[0], images);
  call.give(
      0, positionSensitivePoolGradient(call.floats(0, pooled), rois, images, call.attribute<float>("spatial_scale")));
}

}  // namespace foothill::ops::older
