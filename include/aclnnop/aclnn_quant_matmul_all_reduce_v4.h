#pragma once
#include "aclnn_util.h"

// aclnnQuantMatmulAllReduceV3, where x1Scale is that of the rows and x2Scale that of the columns. Either may be for
// blocks, as in aclnnQuantMatmulV5, and the bias is then added last.
ACLNN_PAIR(transformer, aclnnQuantMatmulAllReduceV4, const aclTensor* x1, const aclTensor* x2,
           const aclTensor* biasOptional, const aclTensor* x3Optional, const aclTensor* x1ScaleOptional,
           const aclTensor* x2Scale, const aclTensor* commQuantScale1Optional, const aclTensor* commQuantScale2Optional,
           const char* group, const char* reduceOp, int64_t commTurn, int64_t streamMode, int64_t groupSize,
           int64_t commQuantMode, const aclTensor* output);
