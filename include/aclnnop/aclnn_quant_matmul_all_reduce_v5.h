#pragma once
#include "aclnn_util.h"

// aclnnQuantMatmulAllReduceV4 with a commMode.
ACLNN_PAIR(transformer, aclnnQuantMatmulAllReduceV5, const aclTensor* x1, const aclTensor* x2,
           const aclTensor* biasOptional, const aclTensor* x3Optional, const aclTensor* x1ScaleOptional,
           const aclTensor* x2Scale, const aclTensor* commQuantScale1Optional, const aclTensor* commQuantScale2Optional,
           const char* group, const char* reduceOp, const char* commMode, int64_t commTurn, int64_t streamMode,
           int64_t groupSize, int64_t commQuantMode, const aclTensor* output);
