#pragma once

#include <array>

#include "ir/window.h"
#include "ops/common/definition.h"

namespace foothill::ops {

// Reads images between their elements, at P points for each member of a batch.
class Sampler {
 public:
  enum Interpolation { kLinear, kNearest, kCubic };
  // What lies outside the image.
  enum Outside { kZeros, kBorder, kReflection };
  struct Method {
    Interpolation interpolation = kLinear;
    Outside outside = kZeros;
    bool alignCorners = false;  // reflects about the centres of the outer elements, and not about their edges
  };

  // `coordinates` has an [N, P] for each axis of the image, counted in elements.
  Sampler(List<Value> coordinates, Dims extents, const Method& method);

  // `images` is [N, C, extents...], and both the result and `grad` are [N, C, P].
  Value sample(Value images) const;
  Value imageGradient(Value grad) const;
  // An [N, P] for each axis.
  std::array<Value, Window::kMaxAxes> coordinateGradients(Value images, Value grad) const;

 private:
  // One that is not `inside_` is some other element.
  Value neighbours(Value images) const;
  // As [N, E], with an entry for each neighbour of each point.
  Value listed(Value each) const;
  Value points() const;
  // Whether the bilinear nodes suit these images, or their gradient.
  bool goesByPoints(Value images) const;
  Value indexFor(int64_t channels) const;
  // With the weights of `axis`, if it is one, replaced by their derivatives.
  Value weights(int axis = -1) const;

  // All have the axes N, 1, one for the neighbours along each axis of the image, and P.
  Shape extents_;
  Value places_;
  Value inside_;
  Value weights_[Window::kMaxAxes];
  Value slopes_[Window::kMaxAxes];  // absent for kNearest
  Value linear_[Window::kMaxAxes];  // for kLinear, the coordinates as [N, P], after padding
  Value turns_[Window::kMaxAxes];   // their derivatives by the given ones, unless those are 1
};

}  // namespace foothill::ops
