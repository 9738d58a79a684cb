#include "runtime/calls/descriptors.h"

#include <algorithm>

namespace foothill::runtime {

void Tensor::describeAs(const TensorView& view, const int64_t* strides) {
  const int rank = view.shape.size();
  const int storageRank = view.storageShape.size();
  Numbers numbers(static_cast<size_t>(rank + rank + storageRank));
  int64_t* const ownStrides = std::copy(view.shape.begin(), view.shape.end(), numbers.data());
  uint64_t dense = 1;  // wraps for a shape that operators will refuse
  for (int axis = rank - 1; axis >= 0; --axis) {
    ownStrides[axis] = strides != nullptr ? strides[axis] : static_cast<int64_t>(dense);
    dense *= static_cast<uint64_t>(view.shape[axis]);
  }
  std::copy(view.storageShape.begin(), view.storageShape.end(), ownStrides + rank);

  numbers_ = std::move(numbers);
  const int64_t* const own = numbers_.data();
  view_ = {view.dtype, view.format, {own, rank}, {own + rank, rank}, view.offset, {own + rank + rank, storageRank}};
  view_.examine();
}

}  // namespace foothill::runtime
