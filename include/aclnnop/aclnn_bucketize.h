#pragma once
#include "aclnn_util.h"

// out = how many boundaries are less than self, or with right, not greater. out is I32 with outInt32, and else I64.
ACLNN_PAIR(nn, aclnnBucketize, const aclTensor* self, const aclTensor* boundaries, const bool outInt32,
           const bool right, aclTensor* out);
