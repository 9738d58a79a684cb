#pragma once
#include "aclnn_util.h"

// vLLM-Ascend's: gOut = -exp(aLog) * softplus(a + dtBias), with PyTorch's beta and threshold, and betaOut = sigmoid(b).
// a and b are [T, heads], and both results [1, T, heads].
ACLNN_PAIR(transformer, aclnnFusedGdnGating, const aclTensor* aLog, const aclTensor* a, const aclTensor* b,
           const aclTensor* dtBias, float beta, float threshold, aclTensor* gOut, aclTensor* betaOut);
