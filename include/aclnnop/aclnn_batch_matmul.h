#pragma once
#include "aclnn_util.h"

// out[i] = self[i] mat2[i]. Either batch may be 1.
ACLNN_PAIR(nn, aclnnBatchMatMul, const aclTensor* self, const aclTensor* mat2, aclTensor* out, int8_t cubeMathType);

// As BatchMatMul, for a mat2 that is labelled FRACTAL_NZ.
ACLNN_PAIR(nn, aclnnBatchMatMulWeightNz, const aclTensor* self, const aclTensor* mat2, aclTensor* out,
           int8_t cubeMathType);
