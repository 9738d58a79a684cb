#pragma once
#include "aclnn_util.h"

// The sum (mode 0), mean (1) or maximum (2) of the rows of weight in each bag of indices. A bag begins at each
// offset, and entries equal to paddingIdx are left out. perSampleWeights may be null.
ACLNN_PAIR(nn, aclnnEmbeddingBag, const aclTensor* weight, const aclTensor* indices, const aclTensor* offsets,
           bool scaleGradByFreq, int64_t mode, bool sparse, const aclTensor* perSampleWeights, bool includeLastOffset,
           int64_t paddingIdx, aclTensor* output, aclTensor* offset2bag, aclTensor* bagSize, aclTensor* maxIndices);
