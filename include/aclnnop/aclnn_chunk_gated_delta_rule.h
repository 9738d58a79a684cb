#pragma once
#include "aclnn_util.h"

// For each token and head: S *= exp(g), S += beta (value - S key) key^T, and out = scaleValue S query. The lengths cut
// the T tokens into sequences, each of which takes S from initialState to finalState. A null g is 0, and a null beta 1.
ACLNN_PAIR(transformer, aclnnChunkGatedDeltaRule, const aclTensor* query, const aclTensor* key, const aclTensor* value,
           const aclTensor* beta, const aclTensor* initialState, const aclTensor* actualSeqLengths, float scaleValue,
           const aclTensor* g, aclTensor* out, aclTensor* finalState);
