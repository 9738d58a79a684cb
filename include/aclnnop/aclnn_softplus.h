#pragma once
#include "aclnn_util.h"

// out = beta * self > threshold ? self : log(1 + exp(beta * self)) / beta.
ACLNN_PAIR(nn, aclnnSoftplus, const aclTensor* self, const aclScalar* beta, const aclScalar* threshold, aclTensor* out);
