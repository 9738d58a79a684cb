#pragma once
#include "aclnn_util.h"

// The gradient of aclnnLogit at x.
ACLNN_PAIR(nn, aclnnLogitGrad, const aclTensor* x, const aclTensor* dy, double eps, const aclTensor* out);
