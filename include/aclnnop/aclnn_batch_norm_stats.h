#pragma once
#include "aclnn_util.h"

// Each channel's mean, and 1 / sqrt(variance + eps).
ACLNN_PAIR(math, aclnnBatchNormStats, const aclTensor* input, double eps, aclTensor* mean, aclTensor* invstd);
