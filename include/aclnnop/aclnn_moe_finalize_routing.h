#pragma once
#include "aclnn_util.h"

// out[t] = x1[t] + x2[t] + the sum over j of scales[t, j] * (expandedX[expandedRowIdx[j * T + t]] +
// bias[expandedExpertIdx[t, j]]).
ACLNN_PAIR(transformer, aclnnMoeFinalizeRouting, const aclTensor* expandedX, const aclTensor* x1,
           const aclTensor* x2Optional, const aclTensor* bias, const aclTensor* scales, const aclTensor* expandedRowIdx,
           const aclTensor* expandedExpertIdx, const aclTensor* out);
