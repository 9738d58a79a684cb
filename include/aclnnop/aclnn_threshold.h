#pragma once
#include "aclnn_util.h"

// out = self <= threshold ? value : self.
ACLNN_PAIR(nn, aclnnThreshold, const aclTensor* self, const aclScalar* threshold, const aclScalar* value,
           aclTensor* out);
ACLNN_PAIR(nn, aclnnInplaceThreshold, aclTensor* selfRef, const aclScalar* threshold, const aclScalar* value);
