#pragma once
#include "aclnn_util.h"

// aclnnQuantMatmulAlltoAll with a commMode.
ACLNN_PAIR(transformer, aclnnQuantMatmulAlltoAllV2, const aclTensor* x1, const aclTensor* x2,
           const aclTensor* biasOptional, const aclTensor* x1ScaleOptional, const aclTensor* x2Scale,
           const aclTensor* commScaleOptional, const aclTensor* x1OffsetOptional, const aclTensor* x2OffsetOptional,
           const aclIntArray* alltoAllAxesOptional, const char* group, const char* commMode, int64_t x1QuantMode,
           int64_t x2QuantMode, int64_t commQuantMode, int64_t commQuantDtype, int64_t groupSize, bool transposeX1,
           bool transposeX2, const aclTensor* output);
