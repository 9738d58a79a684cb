#pragma once

#include <cstdint>

#include "base/dtype.h"
#include "base/shape.h"

namespace foothill {

// What a descriptor says about a tensor, less its address. Nothing in it has been checked.
struct TensorView {
  DType dtype = DType::kUndefined;
  int32_t format = 0;  // an aclFormat
  Dims shape;
  Dims strides;  // in elements
  int64_t offset = 0;
  Dims storageShape;
};

}  // namespace foothill
