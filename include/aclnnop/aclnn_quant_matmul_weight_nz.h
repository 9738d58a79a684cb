#pragma once
#include "aclnn_util.h"

// As QuantMatmulV5, for an x2 that is labelled FRACTAL_NZ.
ACLNN_PAIR(nn, aclnnQuantMatmulWeightNz, const aclTensor* x1, const aclTensor* x2, const aclTensor* x1Scale,
           const aclTensor* x2Scale, const aclTensor* yScale, const aclTensor* x1Offset, const aclTensor* x2Offset,
           const aclTensor* yOffset, const aclTensor* bias, bool transposeX1, bool transposeX2, int64_t groupSize,
           aclTensor* out);
