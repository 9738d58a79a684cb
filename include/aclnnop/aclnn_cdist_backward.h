#pragma once
#include "aclnn_util.h"

// out = the gradient of x1 in aclnnCdist, whose result was cdist. A p of -1 means infinity.
ACLNN_PAIR(math, aclnnCdistBackward, const aclTensor* grad, const aclTensor* x1, const aclTensor* x2,
           const aclTensor* cdist, float p, aclTensor* out);
