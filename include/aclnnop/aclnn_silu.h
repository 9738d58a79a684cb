#pragma once
#include "aclnn_util.h"

// out = self * sigmoid(self). Within 4 ulps, but from -88 down it may be 0.
ACLNN_PAIR(nn, aclnnSilu, const aclTensor* self, aclTensor* out);
