#pragma once
#include "aclnn_util.h"

// The gradient of aclnnEmbedding. Row paddingIdx stays zero, and -1 names none. scaleGradByFreq divides each row by how
// often it is named.
ACLNN_PAIR(nn, aclnnEmbeddingDenseBackward, const aclTensor* grad, const aclTensor* indices, uint64_t numWeights,
           uint64_t paddingIdx, bool scaleGradByFreq, const aclTensor* out);
