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
  const Normalised unit = layerNorm(reshape(x, shape_), 2, {}, {}, epsilon);
  storeShaped(unit.mean, meanOut);
  storeShaped(unit.reciprocalDeviation, rstdOut);
  return reshape(weighted(unit.values, gamma, beta), x.shape());
}

ChannelGroups::Centred ChannelGroups::centred(Graph& g, Input input, Input mean, Input rstd) const {
  const DType dtype = widened(input.dtype());
  const Shape perGroup{shape_[0], shape_[1], 1, 1};
  return {loadShaped(g, input, shape_, dtype) - loadShaped(g, mean, perGroup, dtype),
          loadShaped(g, rstd, perGroup, dtype)};
}

Value ChannelGroups::gradient(Value grad, const Centred& x, OptionalInput gamma, OptionalOutput ofGamma,
                              OptionalOutput ofBeta) const {
  const int64_t area = shape_[3];
  // A sum for each channel of each sample serves two gradients. No pixels give none, whatever the statistics hold.
  const Value unitSum = area == 0 ? sum(grad, 3) : sum(grad * x.values, 3) * x.scale;
  storeShaped(sum(unitSum, 0), ofGamma);
  storeShaped(sum(grad, Axes::only(0) | Axes::only(3)), ofBeta);

  const Value ofUnit = weighted(grad, gamma, {});
  const Value slope = mean(weighted(unitSum, gamma, {}), Axes::only(2)) * x.scale / area;
  const Value level = moments(ofUnit, Axes::range(2, 4)).mean;
  return (ofUnit - affine(x.values, settled(slope, grad.dtype()), settled(level, grad.dtype()))) * x.scale;
}

}  // namespace foothill::ops
