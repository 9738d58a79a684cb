#pragma once

#include "ops/common/definition.h"

namespace foothill::ops {

inline constexpr ChipDTypes kStreamTypes{.any = kSingleOrHalf, .chips = kHalves};

constexpr Rule streamsOnA950(Names names) { return rule::extent(names, -2, 4, 8, 2).on(k950); }

// The axes before a tensor's last two, [T] or [B, S], which the formulas see as one.
class TokenAxes {
 public:
  TokenAxes(Graph& g, Input model) : g_(g), axes_(model.shape().part(0, model.rank() - 2)) {}

  int64_t count() const { return elementCount(axes_); }

  // Each refuses a tensor that has not the shape `each` for every token.
  Value load(Input input, const Shape& each) const {
    require::shapeIs(input, joined(axes_, each));
    return reshape(g_.load(input), joined(Shape{count()}, each));
  }
  void store(Value value, OptionalOutput out, const Shape& each) const {
    if (!out) return;
    require::shapeIs(out, joined(axes_, each));
    g_.store(reshape(value, out.shape()), out);
  }

 private:
  static Shape joined(Shape shape, Dims more) {
    for (const int64_t extent : more) shape.push(extent);
    return shape;
  }

  Graph& g_;
  Shape axes_;
};

}  // namespace foothill::ops
