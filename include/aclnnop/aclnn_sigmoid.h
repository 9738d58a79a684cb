#pragma once
#include "aclnn_util.h"

// out = 1 / (1 + exp(-self)).
ACLNN_PAIR(nn, aclnnSigmoid, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(nn, aclnnInplaceSigmoid, aclTensor* selfRef);
