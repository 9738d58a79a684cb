#pragma once
#include "aclnn_util.h"

// The sum (mode 0), mean (1) or else maximum of the rows of weight in each bag. Bags begin at offsets, which must not
// fall, or are the rows of 2-D indices. Entries equal to paddingIdx are left out, an empty bag gives zeros, and a
// maximum keeps any NaN. perSampleWeights, for sums, may be null. offset2bag and bagSize may be empty, and maxIndices
// is 0 unless the mode is the maximum. scaleGradByFreq and sparse concern only the gradient.
ACLNN_PAIR(nn, aclnnEmbeddingBag, const aclTensor* weight, const aclTensor* indices, const aclTensor* offsets,
           bool scaleGradByFreq, int64_t mode, bool sparse, const aclTensor* perSampleWeights, bool includeLastOffset,
           int64_t paddingIdx, aclTensor* output, aclTensor* offset2bag, aclTensor* bagSize, aclTensor* maxIndices);
