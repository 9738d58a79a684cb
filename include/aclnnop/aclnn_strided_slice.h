#pragma once
#include "aclnn_util.h"

// A slice with the meaning of TensorFlow's strided_slice, so a stride may be negative. Bit i of each mask is about
// entry i of the arrays.
ACLNN_PAIR(math, aclnnStridedSlice, const aclTensor* self, const aclIntArray* begin, const aclIntArray* end,
           const aclIntArray* strides, int64_t beginMask, int64_t endMask, int64_t ellipsisMask, int64_t newAxisMask,
           int64_t shrinkAxisMask, aclTensor* out);
