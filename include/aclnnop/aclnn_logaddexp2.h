#pragma once
#include "aclnn_util.h"

// out = log2(exp2(self) + exp2(other)), without overflow. Within 3 ulps of the result or of 1.
ACLNN_PAIR(math, aclnnLogAddExp2, const aclTensor* self, const aclTensor* other, aclTensor* out);
