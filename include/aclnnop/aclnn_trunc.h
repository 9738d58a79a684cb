#pragma once
#include "aclnn_util.h"

// out = self rounded toward zero.
ACLNN_PAIR(math, aclnnTrunc, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceTrunc, aclTensor* selfRef);
