#pragma once
#include "aclnn_util.h"

// hMix is a token's n streams, as one row times gamma, times the transpose of phi. Its parts of n, n and n * n columns
// are scaled by invRms and their member of alpha, and get their bias. Then hPre = sigmoid(first) + hcEps, hPost =
// 2 sigmoid(second), hRes is the third, and hIn sums the streams by hPre. An alpha of two has no third part: hRes is 0.
ACLNN_PAIR(transformer, aclnnMhcPre, const aclTensor* x, const aclTensor* phi, const aclTensor* alpha,
           const aclTensor* bias, const aclTensor* gammaOptional, double normEps, double hcEps, aclTensor* hIn,
           aclTensor* hPost, aclTensor* hRes, aclTensor* invRmsOptional, aclTensor* hMixOptional,
           aclTensor* hPreOptional);
