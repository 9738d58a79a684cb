#pragma once
#include "aclnn_util.h"

// out[e] = how many of the rising sortedExperts are at most e: the end of the rows of expert e.
ACLNN_PAIR(transformer, aclnnMoeComputeExpertTokens, const aclTensor* sortedExperts, int64_t numExperts,
           const aclTensor* out);
