#include "ops/index/selection.h"

#include <utility>

namespace foothill::ops {

Selection::Selection(Dims extents, std::vector<Index> indices, NegativeIndices negatives)
    : indices_(std::move(indices)), negatives_(negatives) {
  Axes indexed;
  for (const Index& index : indices_) {
    indexed = indexed | Axes::only(index.axis);
    const Shape earlier = common_;
    if (!broadcastInto(common_, index.positions.shape())) {
      refuse("the index for axis {} has shape {}, which does not broadcast with the earlier ones' {}", index.axis,
             index.positions.shape(), Dims(earlier));
    }
  }
  const int first = indices_.front().axis;
  if (indices_.back().axis - first + 1 == std::ssize(indices_)) axis_ = first;

  const auto keep = [&](int axis) {
    order_.push(axis);
    shape_.push(extents[axis]);
    flatShape_.push(extents[axis]);
  };
  for (int axis = 0; axis < axis_; ++axis) keep(axis);
  for (const Index& index : indices_) order_.push(index.axis);
  for (const int64_t extent : Dims(common_)) shape_.push(extent);
  flatShape_.push(elementCount(common_));
  for (int axis = axis_; axis < extents.size(); ++axis) {
    if (!indexed.contains(axis)) keep(axis);
  }
}

Value Selection::arranged(Value x) const { return axis_ == 0 ? permute(x, order_) : x; }

std::vector<Value> Selection::flatIndices() const {
  std::vector<Value> flat;
  flat.reserve(indices_.size());
  for (const Index& index : indices_) flat.push_back(flatten(broadcastTo(index.positions, common_)));
  return flat;
}

Value Selection::read(Value self) const {
  return reshape(selectAt(arranged(self), axis_, flatIndices(), negatives_), shape_);
}

void Selection::write(Value self, Value updates, FoothillReduce reduce, Value target) const {
  if (self.count() == 0 && !isEmpty(shape_)) {
    refuse("the tensor to update has shape {}, so no index is in range", self.shape());
  }
  const Value flat = reshape(broadcastTo(updates, shape_), flatShape_);
  self.graph->store(updateAt(arranged(self), axis_, flatIndices(), flat, reduce, negatives_), arranged(target));
}

}  // namespace foothill::ops
