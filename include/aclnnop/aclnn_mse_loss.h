#pragma once
#include "aclnn_util.h"

// (self - target) squared.
ACLNN_PAIR(nn, aclnnMseLoss, const aclTensor* self, const aclTensor* target, int64_t reduction, aclTensor* out);
