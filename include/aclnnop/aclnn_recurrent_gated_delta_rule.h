#pragma once
#include "aclnn_util.h"

// For each token and head: S *= exp(g + gk), S += beta (value - S key) key^T, and out = scaleValue S query. The lengths
// cut the T tokens into sequences. stateRef[ssmStateIndices[t]] gets S after token t, and a sequence begins with the
// state at the index of its token number numAcceptedTokens, from 1. A null g or gk is 0, and a null beta or count 1.
ACLNN_PAIR(transformer, aclnnRecurrentGatedDeltaRule, const aclTensor* query, const aclTensor* key,
           const aclTensor* value, const aclTensor* beta, aclTensor* stateRef, const aclTensor* actualSeqLengths,
           const aclTensor* ssmStateIndices, const aclTensor* g, const aclTensor* gk,
           const aclTensor* numAcceptedTokens, float scaleValue, aclTensor* out);

// vLLM-Ascend's form of aclnnRecurrentGatedDeltaRule. actualSeqLengths begins with a count of tokens to skip, and need
// not reach T. Tokens of no sequence give 0 and write no state.
ACLNN_PAIR(transformer, aclnnRecurrentGatedDeltaRuleOfVllm, const aclTensor* query, const aclTensor* key,
           const aclTensor* value, const aclTensor* beta, aclTensor* stateRef, const aclTensor* actualSeqLengths,
           const aclTensor* ssmStateIndices, const aclTensor* g, const aclTensor* gk,
           const aclTensor* numAcceptedTokens, float scaleValue, aclTensor* out);
