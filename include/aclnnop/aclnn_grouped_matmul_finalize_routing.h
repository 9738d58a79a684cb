#pragma once
#include "aclnn_util.h"

// Adds each row of aclnnGroupedMatmulV4, times its logit, to the row of y that rowIndex names, starting from zeros.
// sharedInput * sharedInputWeight is added from row sharedInputOffset on. Rows after the last group add nothing.
ACLNN_PAIR(transformer, aclnnGroupedMatmulFinalizeRouting, const aclTensor* x, aclTensor* w,
           const aclTensor* scaleOptional, const aclTensor* biasOptional, const aclTensor* pertokenScaleOptional,
           const aclTensor* groupListOptional, const aclTensor* sharedInputOptional, const aclTensor* logitOptional,
           const aclTensor* rowIndexOptional, int64_t dtype, float sharedInputWeight, int64_t sharedInputOffset,
           bool transposeX, bool transposeW, int64_t groupListType, aclTensor* y);
