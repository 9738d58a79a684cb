#pragma once
#include "aclnn_util.h"

// aclnnAlltoAllMatmul with a quantised x2. With an x1QuantMode of 6, x1 has MX scales. With 7, each row of alltoAllOut
// * x1Scale is quantised to x1QuantDtype by its own peak, and output = (codes x2 + bias) * the row's scale * x2Scale.
ACLNN_PAIR(transformer, aclnnAlltoAllQuantMatmul, const aclTensor* x1, const aclTensor* x2,
           const aclTensor* biasOptional, const aclTensor* x1ScaleOptional, const aclTensor* x2Scale,
           const aclTensor* commScaleOptional, const aclTensor* x1OffsetOptional, const aclTensor* x2OffsetOptional,
           const char* group, const aclIntArray* alltoAllAxesOptional, int64_t x1QuantMode, int64_t x2QuantMode,
           int64_t commQuantMode, int64_t commQuantDtype, int64_t x1QuantDtype, int64_t groupSize, bool transposeX1,
           bool transposeX2, const aclTensor* output, const aclTensor* alltoAllOutOptional);
