#pragma once
#include "aclnn_util.h"

// out = the number whose error function is self. Within 4 ulps.
ACLNN_PAIR(nn, aclnnErfinv, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(nn, aclnnInplaceErfinv, const aclTensor* selfRef);
