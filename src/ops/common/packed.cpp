#include "ops/common/packed.h"

#include "base/error.h"

namespace foothill::ops {

Rearranged packedPairs(Input packed) {
  const int last = packed.rank() - 1;
  if (last < 0 || packed.shape()[last] % 2 != 0) {
    refuse("{} has shape {}, but the last extent of a tensor of {} must be even", packed.name(), packed.shape(),
           packed.dtype());
  }
  if (!packed.contiguous() || packed.view().offset % 2 != 0) {
    refuse("{} has strides {} and offset {}, but a tensor of {} must be contiguous and begin at an even offset",
           packed.name(), packed.strides(), packed.view().offset, packed.dtype());
  }
  Shape extents(packed.shape());
  Shape strides(packed.strides());
  extents[last] /= 2;
  for (int axis = 0; axis < last; ++axis) strides[axis] /= 2;
  return {packed, extents, strides, DType::kI8, packed.view().offset / 2};
}

}  // namespace foothill::ops
