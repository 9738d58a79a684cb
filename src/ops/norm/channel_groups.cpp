#include "ops/norm/channel_groups.h"

namespace foothill::ops {

ChannelGroups::ChannelGroups(Input input, int64_t batch, int64_t channels, int64_t area, int64_t groups)
    : shape_{batch, groups, channels / groups, area} {
  if (channels % groups != 0) refuse("C is {}, but must be a multiple of group, {}", channels, groups);
  if (elementCount(shape_) != input.count()) {
    refuse("{} has shape {}, but N, C and HxW are {}", input.name(), input.shape(), Dims(Shape{batch, channels, area}));
  }
}

Value ChannelGroups::weighted(Value x, OptionalInput gamma, OptionalInput beta) const {
  const Shape perChannel{1, shape_[1], shape_[2], 1};
  return affine(x, loadShaped(*x.graph, gamma, perChannel, x.dtype()),
                loadShaped(*x.graph, beta, perChannel, x.dtype()));
}

Value ChannelGroups::normalised(Value x, OptionalInput gamma, OptionalInput beta, double epsilon,
                                OptionalOutput meanOut, OptionalOutput rstdOut) const {
  if ((gamma || beta) && x.count() > 0) {
    const Value terms = reshape(x, shape_);
    const Shape perChannel{1, shape_[1], shape_[2], 1};
    const Moments found = moments(terms, Axes::range(2, 4));
    const Value scale = rsqrt(found.variance + epsilon);
    storeShaped(found.mean, meanOut);
    storeShaped(scale, rstdOut);
    const Value factor = affine(scale, loadShaped(*x.graph, gamma, perChannel, DType::kF64), {});
    return reshape(
        standardised(reshape(x, shape_), found.mean, factor, loadShaped(*x.graph, beta, perChannel, DType::kF64)),
        x.shape());
  }
  const Normalised unit = layerNorm(reshape(x, shape_), 2, {}, {}, epsilon);
  storeShaped(unit.mean, meanOut);
  storeShaped(unit.reciprocalDeviation, rstdOut);
  return reshape(weighted(unit.values, gamma, beta), x.shape());
}

NormalisedSets ChannelGroups::sets(Graph& g, Input input, Input mean, Input rstd, OptionalInput gamma) const {
  const DType dtype = widened(input.dtype());
  const Shape perGroup{shape_[0], shape_[1], 1, 1};
  return {loadShaped(g, input, shape_, input.dtype()), loadShaped(g, rstd, perGroup, dtype),
          loadShaped(g, mean, perGroup, dtype), loadShaped(g, gamma, Shape{1, shape_[1], shape_[2], 1}, dtype)};
}

Value ChannelGroups::gradient(Value grad, const NormalisedSets& sets, OptionalOutput ofGamma, OptionalOutput ofBeta) {
  const NormGradients found = normGradients(grad, sets, WeightsBy::kParts, sets.x.dtype());
  storeShaped(sum(found.ofWeight, 0), ofGamma);
  storeShaped(sum(found.ofBias, 0), ofBeta);
  return found.ofInput;
}

}  // namespace foothill::ops
