#pragma once
#include "aclnn_util.h"

// aclnnWeightQuantMatmulAllReduce with a commMode.
ACLNN_PAIR(transformer, aclnnWeightQuantMatmulAllReduceV2, const aclTensor* x1, const aclTensor* x2,
           const aclTensor* bias, const aclTensor* antiquantScale, const aclTensor* antiquantOffset,
           const aclTensor* x3, const char* group, const char* reduceOp, const char* commMode, int64_t commTurn,
           int64_t streamMode, int64_t antiquantGroupSize, const aclTensor* output);
