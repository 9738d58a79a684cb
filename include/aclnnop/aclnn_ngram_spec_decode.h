#pragma once
#include "aclnn_util.h"

// vLLM-Ascend's: appends to the first numTokens of each row of tokenIdsRef its sampled tokens, as many as fit and are
// neither -1, discarded nor past the vocabulary. nextTokenIdsOut is the row's last token. If it has gained any, its
// drafts are up to k tokens that follow the first earlier match of its last minN, and then -1. The shortest match
// wins, so maxN changes nothing.
ACLNN_PAIR(transformer, aclnnNgramSpecDecode, aclTensor* tokenIdsRef, const aclTensor* numTokens,
           const aclTensor* sampledTokenIds, const aclTensor* discardRequestMask, int64_t vocabSize, int64_t minN,
           int64_t maxN, int64_t k, aclTensor* nextTokenIdsOut, aclTensor* draftTokenIdsOut,
           aclTensor* numValidDraftTokensOut);
