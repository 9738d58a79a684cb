// Boxes as their differences from anchors, and back.
#include <cmath>

#include "math/boxes.h"
#include "math/rotated_boxes.h"
#include "ops/common/definition.h"
#include "ops/common/half_steps.h"
#include "ops/older/definitions.h"

namespace foothill::ops::older {
namespace {

// Each member has x and y along axis 1.
struct Centred {
  // Where corners are pixels that belong to the box, its sides are a `margin` of 1 longer.
  static Centred of(Value corners, double margin = 0) {
    const Value near = slice(corners, 1, 0, 2), far = slice(corners, 1, 2, 2);
    return {(near + far) / 2, far - near + margin};
  }
  Value corners(double margin = 0) const {
    const Value half = (size - margin) / 2;
    return concat({centre - half, centre + half}, 1);
  }
  Value codeOf(const Centred& box) const { return concat({(box.centre - centre) / size, log(box.size / size)}, 1); }
  Centred movedBy(Value shift, Value growth) const { return {centre + size * shift, size * exp(growth)}; }

  Value centre;
  Value size;
};

// The first two inputs, both [N, 4] or both [B, 5, N].
std::array<Value, 2> anchorsAndPartners(const Call& call, int rank) {
  Shape shape(call.floatsOfRank(0, rank).shape());
  shape[1] = rank == 2 ? 4 : 5;
  return {call.floats(0, shape), call.floats(1, shape)};
}

Value vectorOf(Graph& g, const std::vector<float>& numbers) {
  std::vector<Value> parts;
  parts.reserve(numbers.size());
  for (const float number : numbers) parts.push_back(full(g, Shape{1}, number, DType::kF32));
  return concat(parts, 0);
}

Value rotatedWeights(const Call& call) { return unsqueeze(vectorOf(call.g, call.factors("weight", 5, 1)), 1); }

Value slopeOfAngle(Value boxes) { return tan(slice(boxes, 1, 4, 1) * kRadiansPerDegree); }

}  // namespace

void encodeBoxes(const Call& call) {
  // A 910B has this operator only in F16.
  const auto rounded = [&](Value x) { return call.g.chip() == Chip::k910B ? roundedToF16(x) : x; };
  const auto [anchors, truths] = anchorsAndPartners(call, 2);
  const Value code = rounded(Centred::of(rounded(anchors), 1).codeOf(Centred::of(rounded(truths), 1)));
  const Value means = vectorOf(call.g, call.factors("means", 4, 0));
  call.give(0, rounded((code - means) / vectorOf(call.g, call.factors("stds", 4, 1))));
}

void decodeBoxes(const Call& call) {
  const auto [anchors, deltas] = anchorsAndPartners(call, 2);
  const auto ratio = call.attribute<float>("wh_ratio_clip", 0.016F);
  if (!(ratio > 0)) refuse("wh_ratio_clip is {}, but must be above 0", ratio);
  const double mostGrowth = std::abs(std::log(static_cast<double>(ratio)));
  const Value scaled = deltas * vectorOf(call.g, call.factors("stds", 4, 1));
  const Value code = scaled + vectorOf(call.g, call.factors("means", 4, 0));
  const Centred boxes =
      Centred::of(anchors, 1).movedBy(slice(code, 1, 0, 2), clamp(slice(code, 1, 2, 2), -mostGrowth, mostGrowth));
  const Integers image = call.extents("max_shape", 2);
  const auto bottom = static_cast<float>(image[0] - 1), right = static_cast<float>(image[1] - 1);
  call.give(0, clamp(boxes.corners(1), 0, vectorOf(call.g, {right, bottom, right, bottom})));
}

void encodeYoloBoxes(const Call& call) {
  constexpr double kLeast = 1e-6;
  call.choice("performance_mode", {"high_precision", "high_performance"});
  const auto [anchors, truths] = anchorsAndPartners(call, 2);
  const Centred from = Centred::of(anchors), to = Centred::of(truths);
  const Value stride = unsqueeze(cast(call.integers(2, Shape{anchors.extent(0)}), DType::kF32), 1);
  call.give(0, concat({clamp((to.centre - from.centre) / stride + 0.5, kLeast, 1 - kLeast),
                       log(maximum(to.size / from.size, kLeast))},
                      1));
}

void encodeRotatedBoxes(const Call& call) {
  const auto [anchors, truths] = anchorsAndPartners(call, 3);
  const Value code = Centred::of(anchors).codeOf(Centred::of(truths));
  call.give(0, concat({code, slopeOfAngle(truths) - slopeOfAngle(anchors)}, 1) * rotatedWeights(call));
}

void decodeRotatedBoxes(const Call& call) {
  const auto [anchors, deltas] = anchorsAndPartners(call, 3);
  const Value code = deltas / rotatedWeights(call);
  const Centred boxes = Centred::of(anchors).movedBy(slice(code, 1, 0, 2), slice(code, 1, 2, 2));
  call.give(0, concat({boxes.corners(), atan(slopeOfAngle(anchors) + slice(code, 1, 4, 1)) / kRadiansPerDegree}, 1));
}

}  // namespace foothill::ops::older
