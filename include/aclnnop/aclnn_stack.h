#pragma once
#include "aclnn_util.h"

// Joins tensors of one shape along a new axis, dim.
ACLNN_PAIR(math, aclnnStack, const aclTensorList* tensors, int64_t dim, aclTensor* out);
