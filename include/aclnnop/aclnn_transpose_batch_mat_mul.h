#pragma once
#include "aclnn_util.h"

// The products of x1 and x2, which permX1 and permX2 turn into [B, M, K] and [B, K, N], as [M, B, N]. A
// batchSplitFactor F above 1 gives [F, M, B * N / F]. With a scale of [B * N] from aclnnTransQuantParamV2, out is [M,
// 1, B * N], and INT8 is rounded and saturated.
ACLNN_PAIR(nn, aclnnTransposeBatchMatMul, const aclTensor* x1, const aclTensor* x2, const aclTensor* bias,
           const aclTensor* scale, const aclIntArray* permX1, const aclIntArray* permX2, const aclIntArray* permY,
           int8_t cubeMathType, const int32_t batchSplitFactor, aclTensor* out);

// As aclnnTransposeBatchMatMul, for an x2 in FRACTAL_NZ.
ACLNN_PAIR(nn, aclnnTransposeBatchMatMulWeightNz, const aclTensor* x1, const aclTensor* x2, const aclTensor* bias,
           const aclTensor* scale, const aclIntArray* permX1, const aclIntArray* permX2, const aclIntArray* permY,
           int8_t cubeMathType, const int32_t batchSplitFactor, aclTensor* out);
