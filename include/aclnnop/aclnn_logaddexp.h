#pragma once
#include "aclnn_util.h"

// out = log(exp(self) + exp(other)), without overflow.
ACLNN_PAIR(math, aclnnLogAddExp, const aclTensor* self, const aclTensor* other, aclTensor* out);
