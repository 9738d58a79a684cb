#pragma once
#include "aclnn_util.h"

// aclnnMatmulAllReduceV2 with a commMode.
ACLNN_PAIR(transformer, aclnnMatmulAllReduceV3, const aclTensor* x1, const aclTensor* x2, const aclTensor* bias,
           const aclTensor* x3, const char* group, const char* reduceOp, const char* commMode, int64_t commTurn,
           int64_t streamMode, const aclTensor* output);
