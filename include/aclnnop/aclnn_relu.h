#pragma once
#include "aclnn_util.h"

// out = max(self, 0).
ACLNN_PAIR(nn, aclnnRelu, const aclTensor* self, const aclTensor* out);
ACLNN_PAIR(nn, aclnnInplaceRelu, aclTensor* selfRef);
