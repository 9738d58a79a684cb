#pragma once
#include "aclnn_util.h"

// Picks a token for each row of logits. The candidates are its topK greatest, and of those the fewest whose
// probabilities reach topP. A topK outside 1 to 1024, or a topP of 1 or more, filters nothing. The pick has the
// greatest probability / (|q| + eps), where q goes by the candidates' order: falling, or that of the tokens if neither
// filter applies. With isNeedLogits, logitsTopKpSelect gets the candidates' logits, and -inf elsewhere. topKGuess
// changes no result.
ACLNN_PAIR(nn, aclnnTopKTopPSample, const aclTensor* logits, const aclTensor* topK, const aclTensor* topP,
           const aclTensor* q, double eps, bool isNeedLogits, int64_t topKGuess, const aclTensor* logitsSelectIdx,
           const aclTensor* logitsTopKpSelect);
