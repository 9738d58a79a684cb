#pragma once
#include "aclnn_util.h"

// |self - target|. Integers have no mean.
ACLNN_PAIR(nn, aclnnL1Loss, const aclTensor* self, const aclTensor* target, int64_t reduction, aclTensor* out);
