#pragma once
#include "aclnn_util.h"

// The Kullback-Leibler divergence of log-probabilities self from target. reduction: 0 none, 1 mean, 2 sum, 3 sum over
// the batch size.
ACLNN_PAIR(math, aclnnKlDiv, const aclTensor* self, const aclTensor* target, int64_t reduction, bool logTarget,
           aclTensor* out);
