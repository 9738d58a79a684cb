#include "math/indexed.h"

#include <algorithm>
#include <vector>

#include "ir/layout.h"
#include "math/pointwise.h"

namespace foothill {
namespace {

// `shape` with one axis of `extent` in place of `count` axes.
Shape withAxesMerged(Dims shape, int axis, size_t count, int64_t extent) {
  Shape merged(shape.part(0, axis));
  merged.push(extent);
  for (const int64_t later : shape.part(axis + static_cast<int>(count), shape.size())) merged.push(later);
  return merged;
}

// The index along `axis`, and repeated along the other axes of self.
Value indexOfSlices(Value self, int axis, Value index) {
  const Shape shape = withAxesMerged(self.shape(), axis, 1, index.count());
  return broadcastTo(reshape(index, reduced(shape, Axes::all(shape.size()) - Axes::only(axis), true)), shape);
}

// One index into the flattened axes. Each is checked alone, since a bad one may still give a place within them.
Value mergedIndex(Value self, int axis, List<Value> indices, NegativeIndices negatives) {
  Value place;
  for (const Value index : indices) {
    const int64_t extent = self.extent(axis++);
    const Value position = checkedIndex(index, extent, negatives);
    place = place ? place * extent + position : position;
  }
  return place;
}

Value indexedAxesAsOne(Value self, int axis, List<Value> indices) {
  return flatten(self, axis, axis + static_cast<int>(indices.size()) - 1);
}

std::vector<Value> followedBy(List<Value> first, List<Value> indices) {
  std::vector<Value> inputs(first.begin(), first.end());
  inputs.insert(inputs.end(), indices.begin(), indices.end());
  return inputs;
}

}  // namespace

Value selectAlong(Value self, int axis, Value index, NegativeIndices negatives) {
  return gather(self, axis, indexOfSlices(self, axis, index), negatives);
}

Value updateAlong(Value self, int axis, Value index, Value updates, FoothillReduce reduce, NegativeIndices negatives) {
  const Value places = indexOfSlices(self, axis, index);
  if (places.count() == 0) return self;
  const bool constant = updates.data().kind == FOOTHILL_VALUE_CONSTANT;
  return scatter(self, axis, places, constant ? updates : broadcastTo(updates, places.shape()), reduce, negatives);
}

Value sumInto(int64_t extent, int axis, Value index, Value slices) {
  const Value zeros = full(*slices.graph, withAxesMerged(slices.shape(), axis, 1, extent), 0, slices.dtype());
  return updateAlong(zeros, axis, index, slices, FOOTHILL_REDUCE_ADD);
}

Value selectAt(Value self, int axis, List<Value> indices, NegativeIndices negatives) {
  if (indices.size() == 1) return selectAlong(self, axis, indices[0], negatives);
  const Shape selection = withAxesMerged(self.shape(), axis, indices.size(), indices[0].count());
  return composite(FOOTHILL_OP_GATHER_ND, followedBy({self}, indices), {self.dtype(), selection},
                   {axis, static_cast<int64_t>(negatives)}, [&] {
                     return selectAlong(indexedAxesAsOne(self, axis, indices), axis,
                                        mergedIndex(self, axis, indices, negatives));
                   });
}

Value updateAt(Value self, int axis, List<Value> indices, Value updates, FoothillReduce reduce,
               NegativeIndices negatives) {
  if (indices.size() == 1) return updateAlong(self, axis, indices[0], updates, reduce, negatives);
  const Shape selection = withAxesMerged(self.shape(), axis, indices.size(), indices[0].count());
  if (isEmpty(selection)) return self;
  return composite(FOOTHILL_OP_SCATTER_ND, followedBy({self, broadcastTo(updates, selection)}, indices),
                   {self.dtype(), self.shape()}, {axis, reduce, static_cast<int64_t>(negatives)}, [&] {
                     const Value places = mergedIndex(self, axis, indices, negatives);
                     return reshape(updateAlong(indexedAxesAsOne(self, axis, indices), axis, places, updates, reduce),
                                    self.shape());
                   });
}

Value checkedIndex(Value index, int64_t extent, NegativeIndices negatives) {
  const Value zeros = gather(full(*index.graph, Shape{extent}, 0, DType::kU8), 0, flatten(index), negatives);
  const Value checked = cast(index, DType::kI64) + cast(reshape(zeros, index.shape()), DType::kI64);
  return negatives == NegativeIndices::kWrap ? where(checked < 0, checked + extent, checked) : checked;
}

Value coordinateOf(Value places, Dims shape, int axis) {
  if (shape.size() == 1) return places;
  // F64 divides in vectors, which I64 does not, and is exact for as many places as memory holds.
  const auto blocksOf = [&](int first) {
    return floor(cast(places, DType::kF64) / std::max<int64_t>(1, elementCount(shape.part(first, shape.size()))));
  };
  return cast(axis == 0 ? blocksOf(1) : blocksOf(axis + 1) - blocksOf(axis) * shape[axis], DType::kI64);
}

}  // namespace foothill
