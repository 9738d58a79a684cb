#pragma once
#include "aclnn_util.h"

// Fills selfRef, which has `count` elements, from the exponential distribution of rate lambda.
ACLNN_PAIR(math, aclnnSimThreadExponential, aclTensor* selfRef, int64_t count, double lambda, int64_t seed,
           int64_t offset);
