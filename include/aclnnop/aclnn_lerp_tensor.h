#pragma once
#include "aclnn_util.h"

// out = self + weight * (end - self), with broadcasting.
ACLNN_PAIR(math, aclnnLerp, const aclTensor* self, const aclTensor* end, const aclTensor* weight, aclTensor* out);

// selfRef += weight * (end - selfRef).
ACLNN_PAIR(math, aclnnInplaceLerp, aclTensor* selfRef, const aclTensor* end, const aclTensor* weight);
