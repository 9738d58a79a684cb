#pragma once
#include "aclnn_util.h"

// out = self * tanh(softplus(self)).
ACLNN_PAIR(nn, aclnnMish, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(nn, aclnnInplaceMish, aclTensor* selfRef);
