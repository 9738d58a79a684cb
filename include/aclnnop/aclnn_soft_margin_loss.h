#pragma once
#include "aclnn_util.h"

// log(1 + exp(-self * target)).
ACLNN_PAIR(nn, aclnnSoftMarginLoss, const aclTensor* self, const aclTensor* target, int64_t reduction, aclTensor* out);
