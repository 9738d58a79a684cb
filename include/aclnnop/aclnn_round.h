#pragma once
#include "aclnn_util.h"

// out = self rounded to the nearest whole number, with ties to even.
ACLNN_PAIR(math, aclnnRound, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceRound, const aclTensor* selfRef);

// out = self rounded to a number of decimal places, which may be negative.
ACLNN_PAIR(math, aclnnRoundDecimals, const aclTensor* self, int64_t decimals, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceRoundDecimals, aclTensor* selfRef, int64_t decimals);
