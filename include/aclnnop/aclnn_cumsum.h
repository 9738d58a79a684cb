#pragma once
#include "aclnn_util.h"

// out = the running sum along dim of self, converted to dtype.
ACLNN_PAIR(math, aclnnCumsum, const aclTensor* self, int64_t dim, aclDataType dtype, aclTensor* out);

// out = the running sum along dim of self: without each element itself if exclusive, and from the end if reverse.
ACLNN_PAIR(math, aclnnCumsumV2, const aclTensor* self, int64_t dim, bool exclusive, bool reverse, aclTensor* out);
