#include "graph/operand.h"

#include "base/error.h"

namespace foothill {

void Operand::checkRank() const {
  if (rank() > kMaxRank) refuse("{} has rank {}, but the most is {}", name_, rank(), kMaxRank);
}

void Operand::checkAddressable() const {
  const TensorView& view = *view_;
  const int64_t elementBytes = sizeOf(view.dtype);
  int64_t bytes = elementBytes;
  int64_t lowest = view.offset;
  int64_t highest = view.offset;
  bool overflows = false;
  for (int axis = 0; axis < rank(); ++axis) {
    const int64_t extent = view.shape[axis];
    if (extent < 0) refuse("{} has shape {}, but an extent must not be negative", name_, view.shape);
    int64_t reach = 0;
    overflows |= __builtin_mul_overflow(bytes, extent, &bytes);
    overflows |= __builtin_mul_overflow(extent - 1, view.strides[axis], &reach);
    int64_t& end = reach < 0 ? lowest : highest;
    overflows |= __builtin_add_overflow(end, reach, &end);
  }
  if (empty()) return;

  int64_t firstByte = 0;
  int64_t endByte = 0;
  overflows |= __builtin_mul_overflow(lowest, elementBytes, &firstByte);
  overflows |= __builtin_mul_overflow(highest, elementBytes, &endByte);
  overflows |= __builtin_add_overflow(endByte, elementBytes, &endByte);
  overflows |= __builtin_sub_overflow(endByte, firstByte, &bytes);
  if (overflows) {
    refuse("{} has shape {}, strides {} and offset {}, but its size and reach in bytes must fit in 63 bits", name_,
           view.shape, view.strides, view.offset);
  }

  // ggml leaves the offset of a contiguous view out of its storage shape, so those are not held to it.
  const bool inside = lowest >= 0 && highest < elementCount(view.storageShape);
  if (!inside && view.storageShape.size() > 0 && !isContiguous(view.shape, view.strides)) {
    refuse(
        "{} has shape {}, strides {} and offset {}, so it reaches elements {} to {}, but its storage shape {} holds {}",
        name_, view.shape, view.strides, view.offset, lowest, highest, view.storageShape,
        elementCount(view.storageShape));
  }
}

}  // namespace foothill
