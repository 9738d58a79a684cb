#pragma once
#include "aclnn_util.h"

// output = the sum over all ranks of (x1 x2 + bias) * dequantScale + x3. The scale has one element, or one for each
// column.
ACLNN_PAIR(transformer, aclnnQuantMatmulAllReduce, const aclTensor* x1, const aclTensor* x2, const aclTensor* bias,
           const aclTensor* x3, const aclTensor* dequantScale, const char* group, const char* reduceOp,
           int64_t commTurn, int64_t streamMode, const aclTensor* output);
