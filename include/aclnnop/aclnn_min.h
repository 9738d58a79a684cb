#pragma once
#include "aclnn_util.h"

// out = the least element of self.
ACLNN_PAIR(math, aclnnMin, const aclTensor* self, aclTensor* out);
