#pragma once
#include "aclnn_util.h"

// A batch of products between three permutations. Scales are for all, for each row or column, or MX; an MX scale is
// arranged as its codes are before they are permuted. A chip swaps the first two axes of x1 and out, and keeps the
// first of x2.
ACLNN_PAIR(nn, aclnnTransposeQuantBatchMatMul, const aclTensor* x1, const aclTensor* x2, const aclTensor* bias,
           const aclTensor* x1Scale, const aclTensor* x2Scale, int32_t dtype, int64_t groupSize,
           const aclIntArray* permX1, const aclIntArray* permX2, const aclIntArray* permY, int32_t batchSplitFactor,
           aclTensor* out);

// As aclnnTransposeQuantBatchMatMul, for an x2 that is labelled FRACTAL_NZ.
ACLNN_PAIR(nn, aclnnTransposeQuantBatchMatMulWeightNz, const aclTensor* x1, const aclTensor* x2, const aclTensor* bias,
           const aclTensor* x1Scale, const aclTensor* x2Scale, int32_t dtype, int64_t groupSize,
           const aclIntArray* permX1, const aclIntArray* permX2, const aclIntArray* permY, int32_t batchSplitFactor,
           aclTensor* out);
