#pragma once
#include "aclnn_util.h"

// |self - target|, made quadratic below beta.
ACLNN_PAIR(nn, aclnnSmoothL1Loss, const aclTensor* self, const aclTensor* target, int64_t reduction, float beta,
           aclTensor* result);
