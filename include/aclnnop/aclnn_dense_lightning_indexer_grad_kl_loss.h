#pragma once
#include "aclnn_util.h"

// The sum over queries of KL(p, y), and its gradients. p is the mean over heads of attention's weights, and y the
// softmax of aclnnLightningIndexer's sums, each from its given max and sum. In the logarithms, each is at least 1e-8.
ACLNN_PAIR(transformer, aclnnDenseLightningIndexerGradKLLoss, const aclTensor* query, const aclTensor* key,
           const aclTensor* queryIndex, const aclTensor* keyIndex, const aclTensor* weights,
           const aclTensor* softmaxMax, const aclTensor* softmaxSum, const aclTensor* softmaxMaxIndex,
           const aclTensor* softmaxSumIndex, const aclTensor* queryRopeOptional, const aclTensor* keyRopeOptional,
           const aclIntArray* actualSeqLengthsQueryOptional, const aclIntArray* actualSeqLengthsKeyOptional,
           double scaleValue, char* layout, int64_t sparseMode, int64_t preTokens, int64_t nextTokens,
           aclTensor* dQueryIndex, aclTensor* dKeyIndex, aclTensor* dWeights, aclTensor* loss);
