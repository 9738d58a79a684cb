#pragma once
#include "aclnn_util.h"

// out = self + weight * (end - self), for a scalar weight.
ACLNN_PAIR(math, aclnnLerps, const aclTensor* self, const aclTensor* end, const aclScalar* weight, aclTensor* out);

// selfRef += weight * (end - selfRef), for a scalar weight.
ACLNN_PAIR(math, aclnnInplaceLerps, aclTensor* selfRef, const aclTensor* end, const aclScalar* weight);
