#pragma once
#include "aclnn_util.h"

// aclnnQuantMatmulAllReduceV2. With the two further scales, each rank's terms are rounded to INT8 multiples of the
// first, and their sum to INT8 multiples of the second.
ACLNN_PAIR(transformer, aclnnQuantMatmulAllReduceV3, const aclTensor* x1, const aclTensor* x2,
           const aclTensor* biasOptional, const aclTensor* x3Optional, const aclTensor* dequantScale,
           const aclTensor* pertokenScaleOptional, const aclTensor* commQuantScale1Optional,
           const aclTensor* commQuantScale2Optional, const char* group, const char* reduceOp, int64_t commTurn,
           int64_t streamMode, const aclTensor* output);
