#include "ops/common/sampler.h"

#include "math/axis.h"
#include "math/indexed.h"
#include "math/weighted_sums.h"
#include "ops/common/taps.h"

namespace foothill::ops {
namespace {

constexpr int64_t kFarOutside = 4;

// A coordinate, and its derivative by the one that it was made from.
struct Coordinate {
  Value at;
  Value slope;
};

Coordinate broughtInside(Value at, int64_t extent, const Sampler::Method& method) {
  Value slope = at.graph->constant(1, at.dtype());
  if (method.outside == Sampler::kZeros) return {at, slope};
  if (method.outside == Sampler::kReflection && extent > 1) {
    const double edge = method.alignCorners ? 0 : -0.5, width = static_cast<double>(extent - 1) - 2 * edge;
    const Value phase = abs(at - edge) % (2 * width), mirrored = phase >= width;
    slope = where(mirrored ^ (at < edge), -1, slope);
    at = where(mirrored, 2 * width - phase, phase) + edge;
  }
  // NaN goes to the first element.
  return {where(at > 0, minimum(at, extent - 1), 0), where((at > 0) & (at < extent - 1), slope, 0)};
}

}  // namespace

Sampler::Sampler(List<Value> coordinates, Dims extents, const Method& method) : extents_(extents) {
  const int axes = extents.size();
  const DType placeType =
      std::max(elementCount(extents), coordinates[0].extent(1)) < INT32_MAX ? DType::kI32 : DType::kI64;
  for (int axis = 0; axis < axes; ++axis) {
    Value at = coordinates[static_cast<size_t>(axis)];
    Graph& g = *at.graph;
    while (at.rank() < axes + 3) at = unsqueeze(at, 1);
    const auto offsets = [&](int64_t count) { return withUnitAxes(cast(iota(g, count), at.dtype()), axes - axis); };
    // All points further out read the same, but an infinite one would have no weights.
    if (method.outside != kReflection) at = clamp(at, -kFarOutside, extents[axis] + kFarOutside);
    Value near;
    if (method.interpolation == kCubic) {
      near = floor(at) + (offsets(4) - 1);
      const Value past = at - floor(at) - (offsets(4) - 1);
      const Value distance = abs(past), slope = cubicSlope(distance, kSharpCubic);
      weights_[axis] = cubicWeight(distance, kSharpCubic);
      slopes_[axis] = where(past < 0, -slope, slope);
      near = broughtInside(near, extents[axis], method).at;
    } else if (const Coordinate inner = broughtInside(at, extents[axis], method); method.interpolation == kLinear) {
      linear_[axis] = flatten(inner.at, 1);
      near = floor(inner.at) + offsets(2);
      weights_[axis] = 1 - abs(inner.at - near);
      slopes_[axis] = 2 * offsets(2) - 1;
      if (method.outside != kZeros) turns_[axis] = flatten(inner.slope, 1);
    } else {
      near = round(inner.at);
      weights_[axis] = g.constant(1, at.dtype());
    }
    const Value inside = (near >= 0) & (near <= extents[axis] - 1);
    const Value place = minimum(cast(where(inside, near, 0), placeType), extents[axis] - 1);
    places_ = axis == 0 ? place : places_ * extents[axis] + place;
    inside_ = axis == 0 ? inside : inside_ & inside;
  }
}

Value Sampler::indexFor(int64_t channels) const {
  const Value places = flatten(places_, 2);
  return broadcastTo(places, Shape{places.extent(0), channels, places.extent(2)});
}

Value Sampler::neighbours(Value images) const {
  const Value values = gather(flatten(images, 2), 2, indexFor(images.extent(1)));
  return splitAxis(values, 2, places_.shape().part(2, places_.rank()));
}

Value Sampler::weights(int axis) const {
  Value product = axis == 0 ? slopes_[0] : weights_[0];
  for (int other = 1; other < extents_.size(); ++other) product = product * (other == axis ? slopes_ : weights_)[other];
  return product;
}

Value Sampler::listed(Value each) const { return flatten(broadcastTo(each, places_.shape()), 1); }

Value Sampler::points() const { return iota(*places_.graph, places_.extent(-1), places_.dtype()); }

// With many channels, sharing each neighbour's entry among them is quicker.
bool Sampler::goesByPoints(Value images) const {
  constexpr int64_t kMostChannels = 8, kLongestSide = 1 << 23, kLargestPlane = 1 << 29;
  return extents_.size() == 2 && linear_[0] && images.dtype() == DType::kF32 && places_.dtype() == DType::kI32 &&
         images.extent(1) <= kMostChannels && std::max(extents_[0], extents_[1]) <= kLongestSide &&
         elementCount(extents_) < kLargestPlane && images.count() > 0 && places_.count() > 0 && !isEmpty(extents_);
}

// A coordinate that is NaN lies nowhere, and its weight makes the sample NaN.
Value Sampler::sample(Value images) const {
  const int64_t count = places_.extent(-1);
  const auto formula = [&] {
    const Value factors = listed(weights());
    const Value to = where(listed(inside_) | isNaN(factors), listed(points()), -1);
    return weightedSums(flatten(images, 2), 2, {listed(places_), to, factors}, count, images.dtype());
  };
  if (!goesByPoints(images)) return formula();
  return composite(FOOTHILL_OP_BILINEAR_SAMPLES, {images, linear_[0], linear_[1]},
                   {DType::kF32, Shape{images.extent(0), images.extent(1), count}}, {}, formula);
}

Value Sampler::imageGradient(Value grad) const {
  const auto formula = [&] {
    const Entries entries{listed(points()), listed(where(inside_, places_, -1)), listed(weights())};
    return splitAxis(weightedSums(grad, 2, entries, elementCount(extents_), grad.dtype()), 2, extents_);
  };
  if (!goesByPoints(grad)) return formula();
  return composite(FOOTHILL_OP_BILINEAR_SPREAD, {grad, linear_[0], linear_[1]},
                   {DType::kF32, spliced(grad.shape(), 2, extents_)}, {}, formula);
}

std::array<Value, Window::kMaxAxes> Sampler::coordinateGradients(Value images, Value grad) const {
  std::array<Value, Window::kMaxAxes> gradients;
  if (!slopes_[0]) {
    gradients.fill(full(*grad.graph, Shape{grad.extent(0), grad.extent(2)}, 0, grad.dtype()));
    return gradients;
  }
  const auto formula = [&] {
    Value each = grad;
    while (each.rank() < places_.rank()) each = unsqueeze(each, 2);
    const Value pulls = where(inside_, sum(neighbours(images) * each, 1), 0);
    for (int axis = 0; axis < extents_.size(); ++axis) {
      gradients[static_cast<size_t>(axis)] =
          flatten(sum(pulls * weights(axis), Axes::range(2, 2 + extents_.size())), 1);
    }
    return gradients;
  };
  const Shape shape{grad.extent(0), grad.extent(2)};
  gradients = !goesByPoints(images)
                  ? formula()
                  : composite<Window::kMaxAxes>(FOOTHILL_OP_BILINEAR_SLOPES, {images, linear_[0], linear_[1], grad},
                                                {{DType::kF32, shape}, {DType::kF32, shape}}, {}, formula);
  for (size_t axis = 0; axis < gradients.size(); ++axis) {
    if (turns_[axis]) gradients[axis] = gradients[axis] * turns_[axis] + 0;  // never -0
  }
  return gradients;
}

}  // namespace foothill::ops
