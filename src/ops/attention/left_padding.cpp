#include "ops/attention/left_padding.h"

#include "math/indexed.h"
#include "ops/common/definition.h"

namespace foothill::ops {

LeftPadding::LeftPadding(Graph& g, Input size, const std::vector<Sequence>& sequences, int64_t Sequence::*length,
                         int64_t room, bool mayNotFit)
    : room_(room) {
  require::oneElement(size);
  if (sequences.empty() || room == 0) return;
  std::vector<Value> unused;
  unused.reserve(sequences.size());
  for (const Sequence& s : sequences) {
    unused.push_back(withUnitAxes(g.constant(Scalar::ofInteger(room - s.*length), DType::kI64), 4));
  }
  start_ = concat(unused, 0) - maximum(reshape(g.strided(size), {}), 0);
  if (!mayNotFit) start_ = checkedIndex(start_, room + 1);
}

Value LeftPadding::movedToStart(Value x, int axis) const {
  if (!start_ || !x || x.extent(axis) == 1) return x;
  Shape shape(x.shape());
  shape[0] = start_.extent(0);
  x = broadcastTo(x, shape);
  shape[axis] = room_;
  return gather(x, axis, broadcastTo(clamp(start_ + iotaAlong(*x.graph, shape, axis), 0, room_ - 1), shape));
}

Value LeftPadding::movedBack(Value x, double fill) const {
  if (!start_) return x;
  const Value row = iotaAlong(*x.graph, x.shape(), 2) - start_;
  return where(row < 0, fill, gather(x, 2, broadcastTo(maximum(row, 0), x.shape())));
}

Value LeftPadding::whereFitting(Value x, double fill) const { return start_ ? where(start_ < 0, fill, x) : x; }

}  // namespace foothill::ops
