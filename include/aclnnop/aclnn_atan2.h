#pragma once
#include "aclnn_util.h"

// out = the angle of the point (other, self), from -pi to pi. Within 1 ulp.
ACLNN_PAIR(math, aclnnAtan2, const aclTensor* self, const aclTensor* other, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceAtan2, aclTensor* selfRef, aclTensor* other);
