#pragma once
#include "aclnn_util.h"

// out = alpha * A B + beta * C, where a transA or transB that is not 0 transposes its matrix.
ACLNN_PAIR(nn, aclnnGemm, const aclTensor* A, const aclTensor* B, const aclTensor* C, float alpha, float beta,
           int64_t transA, int64_t transB, aclTensor* out, int8_t cubeMathType);
