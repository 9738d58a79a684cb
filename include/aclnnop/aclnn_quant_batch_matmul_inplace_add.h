#pragma once
#include "aclnn_util.h"

// Adds aclnnQuantMatmulV5 to yRef.
ACLNN_PAIR(nn, aclnnQuantBatchMatmulInplaceAdd, const aclTensor* x1, const aclTensor* x2,
           const aclTensor* x1ScaleOptional, const aclTensor* x2Scale, aclTensor* yRef, bool transposeX1,
           bool transposeX2, int64_t groupSize);
