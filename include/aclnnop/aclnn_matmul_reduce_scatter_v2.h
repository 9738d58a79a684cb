#pragma once
#include "aclnn_util.h"

// aclnnMatmulReduceScatter, also of codes, where each rank adds (x1 x2 + bias) * x1Scale * x2Scale. Scales may be for
// blocks, as in aclnnQuantMatmulAllReduceV4.
ACLNN_PAIR(transformer, aclnnMatmulReduceScatterV2, const aclTensor* x1, const aclTensor* x2, const aclTensor* bias,
           const aclTensor* x1Scale, const aclTensor* x2Scale, const aclTensor* quantScale, int64_t blockSize,
           const char* group, const char* reduceOp, int64_t commTurn, int64_t streamMode, int64_t groupSize,
           const char* commMode, aclTensor* output, aclTensor* amaxOut);
