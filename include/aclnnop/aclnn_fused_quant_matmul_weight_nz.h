#pragma once
#include "aclnn_util.h"

// As aclnnFusedQuantMatmul, for an x2 that is labelled FRACTAL_NZ.
ACLNN_PAIR(nn, aclnnFusedQuantMatmulWeightNz, const aclTensor* x1, const aclTensor* x2, const aclTensor* x1Scale,
           const aclTensor* x2Scale, const aclTensor* yScaleOptional, const aclTensor* x1OffsetOptional,
           const aclTensor* x2OffsetOptional, const aclTensor* yOffsetOptional, const aclTensor* biasOptional,
           const aclTensor* x3Optional, const char* fusedOpType, int64_t groupSizeOptional, aclTensor* out);
