#pragma once
#include "aclnn_util.h"

// As aclnnGroupedMatmulFinalizeRouting, for an x2 that is labelled FRACTAL_NZ.
ACLNN_PAIR(transformer, aclnnGroupedMatmulFinalizeRoutingWeightNz, const aclTensor* x1, const aclTensor* x2,
           const aclTensor* scale, const aclTensor* bias, const aclTensor* pertokenScaleOptional,
           const aclTensor* groupList, const aclTensor* sharedInput, const aclTensor* logit, const aclTensor* rowIndex,
           int64_t dtype, float sharedInputWeight, int64_t sharedInputOffset, bool transposeX1, bool transposeX2,
           int64_t groupListType, aclTensor* out);
