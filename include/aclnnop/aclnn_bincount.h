#pragma once
#include "aclnn_util.h"

// out[i] = how often i occurs in self, or the sum of the weights at those places. Weights are added in F64. out has at
// least minlength elements, and a value outside it is a fault.
ACLNN_PAIR(math, aclnnBincount, const aclTensor* self, const aclTensor* weights, int64_t minlength, aclTensor* out);
