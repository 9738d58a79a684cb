#pragma once
#include "aclnn_util.h"

// Balances each matrix: softmax(x) + eps, then its columns and rows in turn are divided by their sums + eps, the
// columns numIters times. For T matrices of n rows, normOut and sumOut keep the steps for the gradient, in
// 16 * numIters * T * n and 16 * numIters * T elements.
ACLNN_PAIR(transformer, aclnnMhcSinkhorn, const aclTensor* x, float eps, int64_t numIters, aclTensor* output,
           aclTensor* normOutOptional, aclTensor* sumOutOptional);
