#pragma once

#include "ops/norm/normalisation.h"

namespace foothill::ops {

// An input as [N, groups, the channels of a group, HxW], and its normalisation within each group.
class ChannelGroups {
 public:
  ChannelGroups(Input input, int64_t batch, int64_t channels, int64_t area, int64_t groups);
  // Of an input whose channels are on axis 1.
  ChannelGroups(Input input, int64_t groups)
      : ChannelGroups(input, input.shape()[0], input.shape()[1], elementCount(input.shape().part(2, input.rank())),
                      groups) {}

  Dims shape() const { return shape_; }
  // x * gamma + beta, for an x of that shape.
  Value weighted(Value x, OptionalInput gamma, OptionalInput beta) const;
  // In the shape and dtype of x. Stores the statistics.
  Value normalised(Value x, OptionalInput gamma, OptionalInput beta, double epsilon, OptionalOutput meanOut,
                   OptionalOutput rstdOut) const;

  NormalisedSets sets(Graph& g, Input input, Input mean, Input rstd, OptionalInput gamma) const;
  // Of the input. Stores those of the factors.
  static Value gradient(Value grad, const NormalisedSets& sets, OptionalOutput ofGamma, OptionalOutput ofBeta);

 private:
  Shape shape_;
};

}  // namespace foothill::ops
