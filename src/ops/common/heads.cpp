#include "ops/common/heads.h"

#include <algorithm>
#include <string>

#include "math/axis.h"

namespace foothill::ops {

HeadLayout::HeadLayout(std::string_view name) : name_(name) {
  if (name.empty()) refuse("inputLayout is empty, but must name a layout");
}

int64_t HeadLayout::headsOf(Input x, int64_t size) const {
  require::rankIs(x, static_cast<int>(name_.size()));
  if (axisOf('N') >= 0) return std::max<int64_t>(x.shape()[axisOf('N')], 1);
  return size == 0 ? 1 : std::max<int64_t>(x.shape()[2] / size, 1);
}

Value HeadLayout::asHeads(Value x, Input operand, int64_t heads) const {
  if (x.rank() != std::ssize(name_)) {
    refuse("{} has shape {}, but must have rank {} in the layout {}", operand.name(), operand.shape(), name_.size(),
           name_);
  }
  const bool joinsHeads = axisOf('H') >= 0;
  if (joinsHeads ? x.extent(2) % heads != 0 : x.extent(axisOf('N')) != heads) {
    refuse("{} has shape {}, but must have {} heads in the layout {}", operand.name(), operand.shape(), heads, name_);
  }
  if (name_ == "BNSD") return x;
  std::string axes(name_);
  std::ranges::replace(axes, 'T', 'S');
  if (joinsHeads) {
    x = splitAxis(x, 2, Shape{heads, x.extent(2) / heads});
    axes.back() = 'N';
    axes.push_back('D');
  } else if (axisOf('B') < 0) {
    x = unsqueeze(x, 3);
    axes.push_back('B');
  }
  Shape order;
  for (const char axis : {'B', 'N', 'S', 'D'}) order.push(static_cast<int64_t>(axes.find(axis)));
  return permute(x, order);
}

Value HeadLayout::load(Graph& g, Input x, int64_t heads) const {
  // Each takes memory while the call is planned, even if it is empty.
  constexpr int64_t kMostSequences = 1 << 22;
  const Value all = asHeads(g.strided(x), x, heads);
  require::within("the number of sequences", all.extent(0), 0, kMostSequences);
  return all;
}

void HeadLayout::store(Value x, Output out) const {
  Shape shape;
  for (const char axis : name_) {
    shape.push(axis == 'H' ? x.extent(1) * x.extent(3)
                           : x.extent(static_cast<int>(std::string_view("BNSD").find(axis == 'T' ? 'S' : axis))));
  }
  require::shapeIs(out, shape);
  if (!out.empty()) x.graph->store(x, asHeads(x.graph->target(out), out, x.extent(1)));
}

void requireSameRows(Value x, Input operand, Value model, Input modelOperand) {
  if (x.shape().part(0, 3) != model.shape().part(0, 3)) {
    refuse("{} has shape {}, but must differ from that of {}, {}, only in the size of a head", operand.name(),
           operand.shape(), modelOperand.name(), modelOperand.shape());
  }
}

void requireKeysFor(Value query, Dims key, bool paged) {
  if ((!paged && key[0] != query.extent(0)) || key[3] != query.extent(3) || query.extent(1) % key[1] != 0) {
    refuse("as [B, N, S, D], query and key are {} and {}, but key must have query's {}D and a divisor of its N",
           query.shape(), key, paged ? "" : "B and ");
  }
}

void requireOnlyWith(OptionalInput x, OptionalInput needed) {
  if (isFilled(x) && !isFilled(needed)) refuse("{} is given, but {} is not", x.name(), needed.name());
}

Value loadSinks(Graph& g, OptionalInput sinks, int64_t heads) {
  if (!isFilled(sinks)) return {};
  require::shapeIs(sinks, Shape{heads});
  return g.strided(sinks);
}

Value sumTo(Value x, Dims shape) {
  const int added = x.rank() - shape.size();
  Axes axes;
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (axis < added || shape[axis - added] != x.extent(axis)) axes = axes | Axes::only(axis);
  }
  return reshape(axes.bits == 0 ? x : sum(x, axes), shape);
}

}  // namespace foothill::ops
