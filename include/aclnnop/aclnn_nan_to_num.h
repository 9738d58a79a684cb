#pragma once
#include "aclnn_util.h"

// out = self, with NaN and the two infinities replaced by these numbers.
ACLNN_PAIR(math, aclnnNanToNum, const aclTensor* self, float nan, float posinf, float neginf, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceNanToNum, aclTensor* selfRef, float nan, float posinf, float neginf);
