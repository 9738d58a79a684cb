#pragma once
#include "aclnn_util.h"

// As aclnnGroupedMatmulFinalizeRouting. offsetOptional is added to 4-bit weights after their scale.
ACLNN_PAIR(transformer, aclnnGroupedMatmulFinalizeRoutingV2, const aclTensor* x1, aclTensor* x2,
           const aclTensor* scaleOptional, const aclTensor* biasOptional, const aclTensor* offsetOptional,
           const aclTensor* antiquantScaleOptional, const aclTensor* antiquantOffsetOptional,
           const aclTensor* pertokenScaleOptional, const aclTensor* groupListOptional,
           const aclTensor* sharedInputOptional, const aclTensor* logitOptional, const aclTensor* rowIndexOptional,
           int64_t dtype, float sharedInputWeight, int64_t sharedInputOffset, bool transposeX1, bool transposeX2,
           int64_t groupListType, aclTensor* out);
