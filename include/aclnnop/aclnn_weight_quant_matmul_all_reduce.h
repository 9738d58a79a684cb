#pragma once
#include "aclnn_util.h"

// output = the sum over all ranks of x1 ((x2 + antiquantOffset) * antiquantScale) + bias + x3. With an
// antiquantGroupSize, that many rows of x2 share a row of scales.
ACLNN_PAIR(transformer, aclnnWeightQuantMatmulAllReduce, const aclTensor* x1, const aclTensor* x2,
           const aclTensor* bias, const aclTensor* antiquantScale, const aclTensor* antiquantOffset,
           const aclTensor* x3, const char* group, const char* reduceOp, int64_t commTurn, int64_t streamMode,
           int64_t antiquantGroupSize, const aclTensor* output);
