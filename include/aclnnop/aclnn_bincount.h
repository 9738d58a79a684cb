#pragma once
#include "aclnn_util.h"

// out[i] = how often i occurs in self, or the sum of the weights at those places.
ACLNN_PAIR(math, aclnnBincount, const aclTensor* self, const aclTensor* weights, int64_t minlength, aclTensor* out);
