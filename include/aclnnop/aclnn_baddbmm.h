#pragma once
#include "aclnn_util.h"

// out[i] = beta * self[i] + alpha * batch1[i] batch2[i].
ACLNN_PAIR(nn, aclnnBaddbmm, const aclTensor* self, const aclTensor* batch1, const aclTensor* batch2,
           const aclScalar* beta, const aclScalar* alpha, aclTensor* out, int8_t cubeMathType);
ACLNN_PAIR(nn, aclnnInplaceBaddbmm, const aclTensor* selfRef, const aclTensor* batch1, const aclTensor* batch2,
           const aclScalar* beta, const aclScalar* alpha, int8_t cubeMathType);
