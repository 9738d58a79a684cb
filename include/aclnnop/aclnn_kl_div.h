#pragma once
#include "aclnn_util.h"

// The Kullback-Leibler divergence of log-probabilities self from target. A reduction of 3 is the sum over the first
// extent of self. A target of 0 gives 0, where the vendor describes NaN.
ACLNN_PAIR(math, aclnnKlDiv, const aclTensor* self, const aclTensor* target, int64_t reduction, bool logTarget,
           aclTensor* out);
