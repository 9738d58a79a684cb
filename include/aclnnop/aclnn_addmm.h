#pragma once
#include "aclnn_util.h"

// out = beta * self + alpha * mat1 mat2. A term whose factor is 0 is not read.
ACLNN_PAIR(nn, aclnnAddmm, const aclTensor* self, const aclTensor* mat1, const aclTensor* mat2, const aclScalar* beta,
           const aclScalar* alpha, aclTensor* out, int8_t cubeMathType);
ACLNN_PAIR(nn, aclnnInplaceAddmm, const aclTensor* selfRef, const aclTensor* mat1, const aclTensor* mat2,
           const aclScalar* beta, const aclScalar* alpha, int8_t cubeMathType);

// As Addmm, for a mat2 that is labelled FRACTAL_NZ.
ACLNN_PAIR(nn, aclnnAddmmWeightNz, const aclTensor* self, const aclTensor* mat1, const aclTensor* mat2,
           const aclScalar* beta, const aclScalar* alpha, aclTensor* out, int8_t cubeMathType);
