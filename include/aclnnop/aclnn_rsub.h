#pragma once
#include "aclnn_util.h"

// out = other - alpha * self.
ACLNN_PAIR(math, aclnnRsub, const aclTensor* self, const aclTensor* other, const aclScalar* alpha, aclTensor* out);
ACLNN_PAIR(math, aclnnRsubs, const aclTensor* self, const aclScalar* other, const aclScalar* alpha, aclTensor* out);
