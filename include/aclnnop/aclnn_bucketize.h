#pragma once
#include "aclnn_util.h"

// out = how many boundaries are less than self, or with right, not greater.
ACLNN_PAIR(nn, aclnnBucketize, const aclTensor* self, const aclTensor* boundaries, const bool outInt32,
           const bool right, aclTensor* out);
