#pragma once
#include "aclnn_util.h"

// out = log(exp(self) + exp(other)), without overflow. Within 3 ulps of the result or of 1.
ACLNN_PAIR(math, aclnnLogAddExp, const aclTensor* self, const aclTensor* other, aclTensor* out);
