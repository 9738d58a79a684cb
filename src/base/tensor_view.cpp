#include "base/tensor_view.h"

namespace foothill {

void TensorView::examine() {
  facts = {elementCount(shape), offset, offset, isContiguous(shape, strides)};
  const int64_t elementBytes = sizeOf(dtype);
  int64_t bytes = elementBytes;
  bool overflows = false;
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] < 0) {
      facts.flaw = ViewFlaw::kNegativeExtent;
      return;
    }
    int64_t reach = 0;
    overflows |= __builtin_mul_overflow(bytes, shape[axis], &bytes);
    overflows |= __builtin_mul_overflow(shape[axis] - 1, strides[axis], &reach);
    int64_t& end = reach < 0 ? facts.lowest : facts.highest;
    overflows |= __builtin_add_overflow(end, reach, &end);
  }
  if (facts.count == 0) return;

  int64_t firstByte = 0;
  int64_t endByte = 0;
  overflows |= __builtin_mul_overflow(facts.lowest, elementBytes, &firstByte);
  overflows |= __builtin_mul_overflow(facts.highest, elementBytes, &endByte);
  overflows |= __builtin_add_overflow(endByte, elementBytes, &endByte);
  overflows |= __builtin_sub_overflow(endByte, firstByte, &bytes);
  // ggml leaves the offset of a contiguous view out of its storage shape, so those are not held to it.
  const bool bounded = storageShape.size() > 0 && !facts.contiguous;
  if (overflows) {
    facts.flaw = ViewFlaw::kOverflow;
  } else if (bounded && (facts.lowest < 0 || facts.highest >= elementCount(storageShape))) {
    facts.flaw = ViewFlaw::kOutsideStorage;
  }
}

}  // namespace foothill
