#pragma once
#include "aclnn_util.h"

// The gradient of aclnnSwigluGroupQuant's y for x. That for weight is the sum of gradY * yOrigin along each row. Rows
// after the groups get zeros.
ACLNN_PAIR(nn, aclnnSwigluGroupQuantGrad, const aclTensor* gradY, const aclTensor* x, const aclTensor* weightOptional,
           const aclTensor* yOriginOptional, const aclTensor* groupIndexOptional, double clampLimit,
           const aclTensor* gradXOut, const aclTensor* gradWeightOut);
