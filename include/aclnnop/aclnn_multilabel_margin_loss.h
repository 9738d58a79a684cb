#pragma once
#include "aclnn_util.h"

// The hinge loss of each sample's labels against its other classes. The labels end at the first negative one.
ACLNN_PAIR(nn, aclnnMultilabelMarginLoss, const aclTensor* self, const aclTensor* target, int64_t reduction,
           aclTensor* out, aclTensor* isTarget);
