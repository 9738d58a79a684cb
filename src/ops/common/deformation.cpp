#include "ops/common/deformation.h"

#include <vector>

#include "math/axis.h"
#include "ops/common/images.h"

namespace foothill::ops {
namespace {

Value offsetsByPart(Value offsets, const Window& window, int64_t groups) {
  const int64_t parts = offsets.extent(1) / groups / window[0].size / window[1].size;
  return permute(splitAxis(offsets, 1, Shape{parts, groups, window[0].size, window[1].size}),
                 Shape{1, 0, 2, 5, 3, 6, 4});
}

}  // namespace

Deformation::Deformation(Value offsets, const Window& window, int64_t groups)
    : window_(window),
      offsets_(offsetsByPart(offsets, window, groups)),
      y_(coordinate(0)),
      x_(coordinate(1)),
      sampler_({y_, x_}, window.shape({}, &Slide::extent), {}) {}

Value Deformation::offsetPart(int part) const { return flatten(flatten(pick(offsets_, 0, part), 0, 1), 1); }

Value Deformation::coordinate(int axis) const {
  const Slide& slide = window_[axis];
  const Dims points = offsets_.shape().part(3, 7);
  const auto along = [&](int place) { return iotaAlong(*offsets_.graph, points, place, DType::kF32); };
  const Value plain = along(2 * axis) * slide.stride + along(2 * axis + 1) * slide.dilation - slide.before;
  return offsetPart(1 - axis) + flatten(broadcastTo(plain, points));
}

Value Deformation::inGroups(Value x) const {
  const int64_t groups = offsets_.extent(2);
  return flatten(splitAxis(x, 1, Shape{groups, x.extent(1) / groups}), 0, 1);
}

Value Deformation::ungrouped(Value x, Dims extents) const {
  return reshape(x, joined(Shape{offsets_.extent(1), offsets_.extent(2) * x.extent(1)}, extents));
}

Value Deformation::modulated(Value samples) const {
  return offsets_.extent(0) == 3 ? samples * unsqueeze(offsetPart(2), 1) : samples;
}

Value Deformation::patches(Value images) const {
  return ungrouped(modulated(sampler_.sample(inGroups(images))), windowOverPatches().shape({}, &Slide::extent));
}

Value Deformation::imageGradient(Value grad) const {
  return ungrouped(sampler_.imageGradient(modulated(flatten(inGroups(grad), 2))), window_.shape({}, &Slide::extent));
}

Value Deformation::offsetGradient(Value images, Value grad) const {
  images = inGroups(images);
  grad = flatten(inGroups(grad), 2);
  const auto slopes = sampler_.coordinateGradients(images, modulated(grad));
  // A point that is exactly one pixel outside has the slope of those further out.
  const Value near = (x_ > -1) & (y_ > -1);
  std::vector parts{where(near, slopes[1], 0), where(near, slopes[0], 0)};
  if (offsets_.extent(0) == 3) parts.push_back(pick(sum(sampler_.sample(images) * grad, 1), 1, 0));
  return flatten(permute(reshape(concat(parts, 0), offsets_.shape()), Shape{1, 0, 2, 4, 6, 3, 5}), 1, 4);
}

Window Deformation::windowOverPatches() const {
  Window window{2, {}};
  for (int axis = 0; axis < 2; ++axis) {
    const Slide& slide = window_[axis];
    window[axis] = {.extent = slide.count * slide.size, .size = slide.size, .stride = slide.size, .count = slide.count};
  }
  return window;
}

}  // namespace foothill::ops
