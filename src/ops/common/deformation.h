#pragma once

#include "ops/common/sampler.h"

namespace foothill::ops {

// Reads each element of each window of images [N, C, H, W] at a place that an offset has moved, with zeros outside.
// The patches lie side by side, as [N, C, Ho * Kh, Wo * Kw]. Values are F32.
class Deformation {
 public:
  // `offsets` is [N, 2 or 3 times groups * Kh * Kw, Ho, Wo]: all those of x, all of y, and then perhaps the factors.
  Deformation(Value offsets, const Window& window, int64_t groups);

  Value patches(Value images) const;
  // These two take the gradient of the patches.
  Value imageGradient(Value grad) const;
  Value offsetGradient(Value images, Value grad) const;

  // That of the plain convolution which finishes the deformable one.
  Window windowOverPatches() const;

 private:
  // [N * groups, Ho * Kh * Wo * Kw], as the coordinates are.
  Value offsetPart(int part) const;
  Value coordinate(int axis) const;
  // [N, C, ...] as [N * groups, C / groups, ...], and back from a sampler's result.
  Value inGroups(Value x) const;
  Value ungrouped(Value x, Dims extents) const;
  Value modulated(Value samples) const;

  Window window_;
  Value offsets_;  // [parts, N, groups, Ho, Kh, Wo, Kw]
  Value y_;
  Value x_;
  Sampler sampler_;
};

}  // namespace foothill::ops
