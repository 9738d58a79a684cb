#pragma once
#include "aclnn_util.h"

// out = self mat2. Leading axes broadcast, and a vector counts as a row of self or a column of mat2.
ACLNN_PAIR(nn, aclnnMatmul, const aclTensor* self, const aclTensor* mat2, aclTensor* out, int8_t cubeMathType);

// As Matmul, for a mat2 that is labelled FRACTAL_NZ.
ACLNN_PAIR(nn, aclnnMatmulWeightNz, const aclTensor* self, const aclTensor* mat2, aclTensor* out, int8_t cubeMathType);
