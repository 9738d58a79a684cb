#pragma once

#include "ops/common/parameters.h"

// Tensors of 4-bit elements, two to a byte with the first in the low half. Their shapes count elements.
namespace foothill::ops {

inline constexpr DTypeSet kFloat4{DType::kE2M1, DType::kE1M2};
inline constexpr DTypeSet kPacked = kFloat4 | DTypeSet{DType::kI4};

// The bytes that hold such a tensor, as I8. Each refuses a view that is not made of whole bytes in order.
Value loadPairs(Graph& g, Input packed);
Value pairsTarget(Graph& g, Output packed);

}  // namespace foothill::ops
