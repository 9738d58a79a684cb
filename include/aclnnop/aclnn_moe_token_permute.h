#pragma once
#include "aclnn_util.h"

// Copies each token to a row for each of its indices, in their sorted order. sortedIndicesOut[t * K + j] is the row of
// that choice. A positive numOutTokens keeps that many rows, and a negative one drops that many.
ACLNN_PAIR(transformer, aclnnMoeTokenPermute, const aclTensor* tokens, const aclTensor* indices, int64_t numOutTokens,
           bool paddedMode, const aclTensor* permuteTokensOut, const aclTensor* sortedIndicesOut);
