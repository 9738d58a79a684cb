#pragma once
#include "aclnn_util.h"

// aclnnQuantMatmulAllReduce, with each row of the product also multiplied by its pertokenScale.
ACLNN_PAIR(transformer, aclnnQuantMatmulAllReduceV2, const aclTensor* x1, const aclTensor* x2,
           const aclTensor* biasOptional, const aclTensor* x3Optional, const aclTensor* dequantScale,
           const aclTensor* pertokenScaleOptional, const char* group, const char* reduceOp, int64_t commTurn,
           int64_t streamMode, const aclTensor* output);
