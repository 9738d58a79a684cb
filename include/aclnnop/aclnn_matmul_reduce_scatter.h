#pragma once
#include "aclnn_util.h"

// output = this rank's share of the rows of the sum over all ranks of x1 x2 + bias.
ACLNN_PAIR(transformer, aclnnMatmulReduceScatter, const aclTensor* x1, const aclTensor* x2, const aclTensor* bias,
           const char* group, const char* reduceOp, int64_t commTurn, int64_t streamMode, const aclTensor* output);
