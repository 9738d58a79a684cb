#pragma once
#include "aclnn_util.h"

// out = self - alpha * other, with broadcasting.
ACLNN_PAIR(math, aclnnSub, const aclTensor* self, const aclTensor* other, const aclScalar* alpha, aclTensor* out);

// selfRef -= alpha * other.
ACLNN_PAIR(math, aclnnInplaceSub, aclTensor* selfRef, const aclTensor* other, const aclScalar* alpha);

// out = self - alpha * other, for a scalar other.
ACLNN_PAIR(math, aclnnSubs, const aclTensor* self, const aclScalar* other, const aclScalar* alpha, aclTensor* out);

// selfRef -= alpha * other, for a scalar other.
ACLNN_PAIR(math, aclnnInplaceSubs, aclTensor* selfRef, const aclScalar* other, const aclScalar* alpha);
