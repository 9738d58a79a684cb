#pragma once
#include "aclnn_util.h"

// out = 1 / (1 + exp(-self)). Within 4 ulps, but from -88 down it may be 0.
ACLNN_PAIR(nn, aclnnSigmoid, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(nn, aclnnInplaceSigmoid, aclTensor* selfRef);
