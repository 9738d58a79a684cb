#pragma once
#include "aclnn_util.h"

// aclnnDistributeBarrier with two reserved tensors.
ACLNN_PAIR(transformer, aclnnDistributeBarrierV2, const aclTensor* xRef, const aclTensor* timeOut,
           const aclTensor* elasticInfo, const char* group, int64_t worldSize);
