#pragma once
#include "aclnn_util.h"

// The running maximum along dim, and the latest place where it stands.
ACLNN_PAIR(math, aclnnCummax, const aclTensor* self, int64_t dim, aclTensor* valuesOut, aclTensor* indicesOut);
