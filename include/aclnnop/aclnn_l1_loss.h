#pragma once
#include "aclnn_util.h"

// |self - target|. reduction: 0 none, 1 mean, 2 sum.
ACLNN_PAIR(nn, aclnnL1Loss, const aclTensor* self, const aclTensor* target, int64_t reduction, aclTensor* out);
