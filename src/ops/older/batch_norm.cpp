// The steps of batch normalisation, with the channels on axis 1. The first input has the images' shape.
#include "math/norms.h"
#include "ops/common/definition.h"
#include "ops/older/definitions.h"

namespace foothill::ops::older {
namespace {

struct Channels {
  explicit Channels(const Call& call) : call(call), x(call.floats(0)) {
    require::rankIn(call.input(0), 2);
    require::notEmpty(call.input(0));
  }

  Axes others() const { return Axes::all(x.rank()) - Axes::only(1); }
  int64_t terms() const { return termCount(x.shape(), others()); }
  Value each(size_t place) const { return withUnitAxes(call.floats(place, Shape{x.extent(1)}), x.rank() - 2); }
  Value total(Value parts) const { return flatten(sum(parts, others())); }
  Value reciprocalDeviation(Value variance) const { return rsqrt(variance + call.attribute<float>("epsilon", 1e-4F)); }

  const Call& call;
  Value x;
};

}  // namespace

void batchSums(const Call& call) {
  const Channels channels(call);
  call.give(0, channels.total(channels.x));
  call.give(1, channels.total(square(channels.x)));
}

void normaliseByBatch(const Call& call) {
  const Channels channels(call);
  const auto terms = static_cast<double>(channels.terms());
  const Value mean = channels.each(1) / terms, variance = relu(channels.each(2) / terms - square(mean));
  const Value scale = channels.each(3) * channels.reciprocalDeviation(variance);
  const auto factor = call.attribute<float>("factor");
  const auto updated = [&](size_t place, Value next) {
    return flatten(channels.each(place) * (1 - factor) + next * factor);
  };
  call.give(0, standardised(channels.x, mean, scale, channels.each(4)));
  call.give(1, updated(5, mean));
  call.give(2, updated(6, variance * (terms / std::max(terms - 1, 1.0))));
  call.give(3, flatten(mean));
  call.give(4, flatten(variance));
}

void normaliseByStatistics(const Call& call) {
  const Channels channels(call);
  const Value scale = channels.each(1) * channels.reciprocalDeviation(channels.each(4));
  call.give(0, standardised(channels.x, channels.each(3), scale, channels.each(2)));
}

void batchWeightGradients(const Call& call) {
  const Channels channels(call);
  const Value grad = channels.x, centred = call.floats(1, grad.shape()) - channels.each(2);
  call.give(0, channels.total(grad * centred * channels.reciprocalDeviation(channels.each(3))));
  call.give(1, channels.total(grad));
}

void normaliseByBatchGradient(const Call& call) {
  const Channels channels(call);
  const Value grad = channels.x, reciprocal = channels.reciprocalDeviation(channels.each(6));
  const Value normalised = (call.floats(1, grad.shape()) - channels.each(5)) * reciprocal;
  const Value shared = (normalised * channels.each(2) + channels.each(3)) / channels.terms();
  call.give(0, (grad - shared) * (channels.each(4) * reciprocal));
}

void normaliseByStatisticsGradient(const Call& call) {
  const Channels channels(call);
  call.give(0, channels.x * (channels.each(1) * channels.reciprocalDeviation(channels.each(2))));
}

}  // namespace foothill::ops::older
