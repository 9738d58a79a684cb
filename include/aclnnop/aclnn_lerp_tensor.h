#pragma once
#include "aclnn_util.h"

// out = self + weight * (end - self), with broadcasting. From a weight of 0.5 up it is computed from end.
ACLNN_PAIR(math, aclnnLerp, const aclTensor* self, const aclTensor* end, const aclTensor* weight, aclTensor* out);

// selfRef += weight * (end - selfRef).
ACLNN_PAIR(math, aclnnInplaceLerp, aclTensor* selfRef, const aclTensor* end, const aclTensor* weight);
