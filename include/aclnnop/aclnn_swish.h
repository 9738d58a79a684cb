#pragma once
#include "aclnn_util.h"

// out = self * sigmoid(beta * self). A null beta is 1.
ACLNN_PAIR(nn, aclnnSwish, const aclTensor* self, const aclScalar* betaOptional, aclTensor* out);
