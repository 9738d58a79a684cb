#pragma once
#include "aclnn_util.h"

// out[s] = the sum of weight[k] * input[s + k - (K - 1)], for input [S, B, H] with zeros before it. It is 0 where the
// mask [B, S] is false.
ACLNN_PAIR(transformer, aclnnMaskedCausalConv1d, const aclTensor* input, const aclTensor* weight,
           const aclTensor* maskOptional, aclTensor* out);
