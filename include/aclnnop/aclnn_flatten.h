#pragma once
#include "aclnn_util.h"

// self as a matrix, whose rows are the axes before `axis`.
ACLNN_PAIR(math, aclnnFlatten, const aclTensor* self, int64_t axis, aclTensor* out);
