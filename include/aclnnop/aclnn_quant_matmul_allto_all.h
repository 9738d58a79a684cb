#pragma once
#include "aclnn_util.h"

// aclnnMatmulAlltoAll of (x1 x2 + bias) * x1Scale * x2Scale. A mode of 1 means one scale, 2 one for each column, 3 one
// for each row, and 6 MX scales, which come before the bias.
ACLNN_PAIR(transformer, aclnnQuantMatmulAlltoAll, const aclTensor* x1, const aclTensor* x2,
           const aclTensor* biasOptional, const aclTensor* x1ScaleOptional, const aclTensor* x2Scale,
           const aclTensor* commScaleOptional, const aclTensor* x1OffsetOptional, const aclTensor* x2OffsetOptional,
           const aclIntArray* alltoAllAxesOptional, const char* group, int64_t x1QuantMode, int64_t x2QuantMode,
           int64_t commQuantMode, int64_t commQuantDtype, int64_t groupSize, bool transposeX1, bool transposeX2,
           const aclTensor* output);
