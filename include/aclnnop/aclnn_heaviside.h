#pragma once
#include "aclnn_util.h"

// out = 0 where input is negative, values where it is 0, and 1 where it is positive.
ACLNN_PAIR(nn, aclnnHeaviside, const aclTensor* input, const aclTensor* values, aclTensor* out);
