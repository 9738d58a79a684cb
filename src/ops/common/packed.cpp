#include "ops/common/packed.h"

#include "base/error.h"

namespace foothill::ops {
namespace {

void requireWholeBytes(Input packed) {
  const int last = packed.rank() - 1;
  if (last < 0 || packed.shape()[last] % 2 != 0) {
    refuse("{} has shape {}, but the last extent of a tensor of {} must be even", packed.name(), packed.shape(),
           packed.dtype());
  }
  if (!packed.contiguous() || packed.view().offset % 2 != 0) {
    refuse("{} has strides {} and offset {}, but a tensor of {} must be contiguous and begin at an even offset",
           packed.name(), packed.strides(), packed.view().offset, packed.dtype());
  }
}

}  // namespace

Value loadPairs(Graph& g, Input packed) {
  requireWholeBytes(packed);
  return g.reinterpret(g.strided(packed), DType::kI8);
}

Value pairsTarget(Graph& g, Output packed) {
  requireWholeBytes(packed);
  return g.reinterpret(g.target(packed), DType::kI8);
}

}  // namespace foothill::ops
