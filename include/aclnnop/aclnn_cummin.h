#pragma once
#include "aclnn_util.h"

// The running minimum along dim, and the latest place where it stands.
ACLNN_PAIR(math, aclnnCummin, const aclTensor* self, int64_t dim, aclTensor* valuesOut, aclTensor* indicesOut);
