#pragma once

#include <hccl/hccl_types.h>

#include "hccl/mesh.h"

namespace foothill::hccl {

struct ElementType {
  HcclDataType code;
  const char* name;
  size_t bytes;
};

// `parameter` names the argument. Refuses a type that the chip of FOOTHILL_SOC does not move.
ElementType elementType(const char* parameter, HcclDataType code);

struct Reduction {
  const char* name;
  Combine combine;
};

// Integers wrap, floats are rounded at each step, and a NaN wins a maximum or a minimum.
Reduction reductionOf(HcclReduceOp op, const ElementType& type);

}  // namespace foothill::hccl
