#pragma once
#include "aclnn_util.h"

// out = other - alpha * self.
ACLNN_PAIR(math, aclnnRsub, const aclTensor* self, const aclTensor* other, const aclScalar* alpha, aclTensor* out);

// out = other - alpha * self. F16 and BF16 stay F32 until the cast to out.
ACLNN_PAIR(math, aclnnRsubs, const aclTensor* self, const aclScalar* other, const aclScalar* alpha, aclTensor* out);
