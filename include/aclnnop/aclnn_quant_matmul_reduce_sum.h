#pragma once
#include "aclnn_util.h"

// The sum over b of x1[b] x2[b] * x2Scale * x1Scale[b], with a scale for each column and for each row. The number in
// dims is not read, since torch_npu passes a stray one.
ACLNN_PAIR(nn, aclnnQuantMatmulReduceSumWeightNz, const aclTensor* x1, const aclTensor* x2, const aclTensor* x1Scale,
           const aclTensor* x2Scale, const aclTensor* yScale, const aclTensor* x1Offset, const aclTensor* x2Offset,
           const aclTensor* yOffset, const aclTensor* bias, bool transposeX1, bool transposeX2, int64_t groupSize,
           const aclIntArray* dims, bool keepDims, aclTensor* out);
