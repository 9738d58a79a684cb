#pragma once
#include "aclnn_util.h"

// out = the counts of self in equal bins from min to max, or over its own range if those are equal. In that case NaN or
// an infinity is a fault.
ACLNN_PAIR(math, aclnnHistc, const aclTensor* self, int64_t bins, const aclScalar* min, const aclScalar* max,
           aclTensor* out);
