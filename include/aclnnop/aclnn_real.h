#pragma once
#include "aclnn_util.h"

// out = the real part of self.
ACLNN_PAIR(math, aclnnReal, const aclTensor* self, aclTensor* out);
