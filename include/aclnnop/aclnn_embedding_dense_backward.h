#pragma once
#include "aclnn_util.h"

// The gradient of Embedding. Row paddingIdx stays zero; scaleGradByFreq divides each row by how often it is named.
ACLNN_PAIR(nn, aclnnEmbeddingDenseBackward, const aclTensor* grad, const aclTensor* indices, uint64_t numWeights,
           uint64_t paddingIdx, bool scaleGradByFreq, const aclTensor* out);
