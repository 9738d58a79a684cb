#pragma once
#include "aclnn_util.h"

// gatherOut = the rows of every rank's x1, and output = gatherOut x2 + bias. gatherOut may be null, or have shape [0].
ACLNN_PAIR(transformer, aclnnAllGatherMatmul, const aclTensor* x1, const aclTensor* x2, const aclTensor* bias,
           const char* group, int64_t gatherIndex, int64_t commTurn, int64_t streamMode, const aclTensor* output,
           const aclTensor* gatherOut);
