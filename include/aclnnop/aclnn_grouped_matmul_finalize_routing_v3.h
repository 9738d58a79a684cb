#pragma once
#include "aclnn_util.h"

// As aclnnGroupedMatmulFinalizeRoutingV2. tuningConfigOptional is a hint.
ACLNN_PAIR(transformer, aclnnGroupedMatmulFinalizeRoutingV3, const aclTensor* x1, aclTensor* x2,
           const aclTensor* scaleOptional, const aclTensor* biasOptional, const aclTensor* offsetOptional,
           const aclTensor* antiquantScaleOptional, const aclTensor* antiquantOffsetOptional,
           const aclTensor* pertokenScaleOptional, const aclTensor* groupListOptional,
           const aclTensor* sharedInputOptional, const aclTensor* logitOptional, const aclTensor* rowIndexOptional,
           int64_t dtype, float sharedInputWeight, int64_t sharedInputOffset, bool transposeX1, bool transposeX2,
           int64_t groupListType, const aclIntArray* tuningConfigOptional, aclTensor* out);
