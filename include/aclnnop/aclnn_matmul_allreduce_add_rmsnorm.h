#pragma once
#include "aclnn_util.h"

// vLLM-Ascend's: aclnnAddRmsNorm of residual and the sum over the ranks of x1 x2, or of x1 x2^T if isTransB. Every rank
// gets all of addOut, even without isGatherAddOut.
ACLNN_PAIR(transformer, aclnnMatmulAllreduceAddRmsnorm, const aclTensor* x1, const aclTensor* x2,
           const aclTensor* residual, const aclTensor* gamma, const char* groupTp, int64_t tpRankSize, int64_t tpRankId,
           float epsilon, bool isTransB, bool isGatherAddOut, aclTensor* y, aclTensor* addOut);
