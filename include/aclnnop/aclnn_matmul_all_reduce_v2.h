#pragma once
#include "aclnn_util.h"

// output = the sum over all ranks of x1 x2 + bias + x3.
ACLNN_PAIR(transformer, aclnnMatmulAllReduceV2, const aclTensor* x1, const aclTensor* x2, const aclTensor* bias,
           const aclTensor* x3, const char* group, const char* reduceOp, int64_t commTurn, int64_t streamMode,
           const aclTensor* output);
