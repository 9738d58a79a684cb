#include "ir/collectives.h"

namespace foothill {
namespace {

Value denseArgument(Graph& g, int slot, DType dtype, Dims shape, bool written) {
  const Shape strides = denseStrides(shape);
  TensorView view{.dtype = dtype, .shape = shape, .strides = strides, .storageShape = shape};
  view.examine();
  const Operand operand("workspace", &view, slot);
  return written ? g.target(operand) : g.strided(operand);
}

}  // namespace

void Ranks::barrier() const {
  if (size_ > 1) made_->push_back({Collective::Kind::kBarrier, DType::kU8, {}, {}, {}});
}

Value Ranks::allReduce(Value x) const {
  return exchange(Collective::Kind::kAllReduce, x, {x.extent(0)}, {x.extent(0)});
}

Value Ranks::reduceScatter(Value x) const {
  const int64_t share = x.extent(0) / size_;
  return exchange(Collective::Kind::kReduceScatter, x, toEach(share), {share});
}

Value Ranks::allGather(Value x) const {
  return exchange(Collective::Kind::kAllGather, x, {x.extent(0)}, toEach(x.extent(0)));
}

Value Ranks::allToAll(Value x) const {
  const std::vector<int64_t> shares = toEach(x.extent(0) / size_);
  return allToAll(x, shares, shares);
}

Value Ranks::allToAll(Value x, List<int64_t> sentRows, List<int64_t> receivedRows) const {
  return exchange(Collective::Kind::kAllToAll, x, sentRows, receivedRows);
}

Value Ranks::exchange(Collective::Kind kind, Value x, List<int64_t> sentRows, List<int64_t> receivedRows) const {
  if (size_ == 1) return x;
  Graph& g = *x.graph;
  const auto number = static_cast<int>(made_->size());
  Collective collective{kind, x.dtype(), Shape(x.shape()), {}, {}};
  Shape shape(x.shape());
  // A sum that wraps is too large, or negative, for the argument below.
  uint64_t rows = 0;
  for (const int64_t some : receivedRows) rows += static_cast<uint64_t>(some);
  shape[0] = static_cast<int64_t>(rows);
  g.store(x, denseArgument(g, Collective::sentSlot(number), x.dtype(), collective.shape, true));
  const Value received = denseArgument(g, Collective::receivedSlot(number), x.dtype(), shape, false);

  const auto width = static_cast<uint64_t>(elementCount(x.shape().part(1, x.rank())));
  for (const int64_t rows : sentRows) collective.sends.push_back(static_cast<uint64_t>(rows) * width);
  for (const int64_t rows : receivedRows) collective.receives.push_back(static_cast<uint64_t>(rows) * width);
  made_->push_back(std::move(collective));
  return received;
}

}  // namespace foothill
