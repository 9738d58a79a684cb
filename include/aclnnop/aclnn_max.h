#pragma once
#include "aclnn_util.h"

// out = the greatest element of self.
ACLNN_PAIR(math, aclnnMax, const aclTensor* self, aclTensor* out);
