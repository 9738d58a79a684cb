#pragma once

#include <acl/acl_base.h>

#include "ops/norm/normalisation.h"

namespace foothill::ops {

inline constexpr Rule kHasChannels = rule::ranks("input", 2, kMaxRank);

// A batch normalisation's input, whose channels are on axis 1 unless its format puts them last.
class Channels {
 public:
  Channels(Graph& g, Input input, OptionalOutput out) : g_(g), input_(input) {
    requireShapeKept(input, out);
    const int32_t format = input.view().format;
    const bool last = format == ACL_FORMAT_NHWC || format == ACL_FORMAT_NDHWC;
    axis_ = last ? input.rank() - 1 : 1;
    others = Axes::all(input.rank()) - Axes::only(axis_);
    shape = reduced(input.shape(), others, true);
  }

  DType dtype() const { return widened(input_.dtype()); }
  int64_t samples() const { return termCount(input_.shape(), others); }
  // Each call gives a new value, so that a conversion can join its reader's loop.
  Value x() const { return g_.loadWide(input_); }
  Value gradient(Input gradOut) const {
    require::sameShape(gradOut, input_);
    return loadShaped(g_, gradOut, input_.shape(), dtype());
  }
  // From the input's shape to one in which each channel is a set, and back. Samples of one element form a line.
  Value asSets(Value x) const {
    return unsqueeze(permute(reshape(x, aroundChannels()), aroundChannels()[2] > 1 ? Shape{1, 0, 2} : Shape{1, 2, 0}),
                     0);
  }
  Value fromSets(Value sets) const {
    return reshape(permute(pick(sets, 0, 0), aroundChannels()[2] > 1 ? Shape{1, 0, 2} : Shape{2, 0, 1}),
                   input_.shape());
  }
  // A number for each channel, or an absent value.
  Value load(OptionalInput each) const { return loadShaped(g_, each, shape, dtype()); }
  Value load(OptionalInput each, double otherwise) const {
    return each ? load(each) : full(g_, shape, otherwise, dtype());
  }
  Value normalised(Value mean, Value scale, OptionalInput weight, OptionalInput bias) const {
    return standardised(x(), mean, affine(cast(scale, dtype()), load(weight), {}), load(bias));
  }
  // Moves a running statistic toward the batch's.
  void update(OptionalOutput running, Value batch, double momentum) const {
    if (running) storeShaped(load(running) * (1 - momentum) + cast(batch * momentum, dtype()), running);
  }

  Axes others;
  Shape shape;

 private:
  Shape aroundChannels() const {
    const Dims all = input_.shape();
    return {elementCount(all.part(0, axis_)), all[axis_], elementCount(all.part(axis_ + 1, all.size()))};
  }

  Graph& g_;
  Input input_;
  int axis_;
};

}  // namespace foothill::ops
