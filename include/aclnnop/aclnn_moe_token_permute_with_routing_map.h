#pragma once
#include "aclnn_util.h"

// Copies each token, and its probs, to a row for each expert that routingMap: [T, E] marks, expert by expert. Each
// token must have K = numOutTokens / T marks, and sortedIndicesOut[t * K + j] is the row of its mark j. With
// dropAndPad, each expert gets numOutTokens / E rows instead: its marked tokens first and then the others.
// sortedIndicesOut is then the token of each row.
ACLNN_PAIR(transformer, aclnnMoeTokenPermuteWithRoutingMap, const aclTensor* tokens, const aclTensor* routingMap,
           const aclTensor* probsOptional, int64_t numOutTokens, bool dropAndPad, aclTensor* permuteTokensOut,
           aclTensor* permuteProbsOutOptional, aclTensor* sortedIndicesOut);
