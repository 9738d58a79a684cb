#pragma once
#include "aclnn_util.h"

// As aclnnGroupedMatmulFinalizeRoutingV3, for an x2 that is labelled FRACTAL_NZ.
ACLNN_PAIR(transformer, aclnnGroupedMatmulFinalizeRoutingWeightNzV2, const aclTensor* x1, aclTensor* x2,
           const aclTensor* scale, const aclTensor* bias, const aclTensor* offsetOptional,
           const aclTensor* antiquantScaleOptional, const aclTensor* antiquantOffsetOptional,
           const aclTensor* pertokenScaleOptional, const aclTensor* groupList, const aclTensor* sharedInput,
           const aclTensor* logit, const aclTensor* rowIndex, int64_t dtype, float sharedInputWeight,
           int64_t sharedInputOffset, bool transposeX1, bool transposeX2, int64_t groupListType,
           const aclIntArray* tuningConfigOptional, aclTensor* out);
