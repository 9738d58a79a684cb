#pragma once
#include "aclnn_util.h"

// out = log(p / (1 - p)), where p is input, held within eps and 1 - eps unless eps is negative. Within 4 ulps of the
// result or of 1.
ACLNN_PAIR(nn, aclnnLogit, const aclTensor* input, double eps, const aclTensor* out);
