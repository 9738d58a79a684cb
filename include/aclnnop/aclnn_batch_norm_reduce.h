#pragma once
#include "aclnn_util.h"

// Each channel's sum, and its sum of squares.
ACLNN_PAIR(nn, aclnnBatchNormReduce, const aclTensor* x, aclTensor* sum, aclTensor* squareSum);
