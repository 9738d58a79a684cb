#pragma once
#include "aclnn_util.h"

// aclnnAllGatherMatmul, also of codes: output = (gatherOut x2 + bias) * x1Scale * x2Scale. x1Scale travels with its
// rows. Scales may be for blocks, as in aclnnQuantMatmulAllReduceV4.
ACLNN_PAIR(transformer, aclnnAllGatherMatmulV2, const aclTensor* x1, const aclTensor* x2, const aclTensor* bias,
           const aclTensor* x1Scale, const aclTensor* x2Scale, const aclTensor* quantScale, int64_t blockSize,
           const char* group, int64_t gatherIndex, int64_t commTurn, int64_t streamMode, int64_t groupSize,
           const char* commMode, aclTensor* output, aclTensor* gatherOut, aclTensor* amaxOut);
