#pragma once
#include "aclnn_util.h"

// vLLM-Ascend's: y = bias + the convolution of each channel of each sequence with weight: [W, D], and then SiLU if
// activationMode is 1. x is [T, D] cut by queryStartLoc, or else [B, L, D] or [B, D]. A sequence's line of convStates
// is its first cacheIndices; with padSlotId it gives x. Where initialStateMode, or without that runMode, is 1, the W -
// 1 tokens before it are those of its line from numAcceptedTokens - 1 on, and else zeros. The line then begins with the
// newest W - 1 tokens, or given numAcceptedTokens with all but the oldest.
ACLNN_PAIR(transformer, aclnnCausalConv1d, const aclTensor* x, const aclTensor* weight, const aclTensor* biasOptional,
           aclTensor* convStates, const aclTensor* queryStartLocOptional, const aclTensor* cacheIndicesOptional,
           const aclTensor* initialStateModeOptional, const aclTensor* numAcceptedTokensOptional,
           int64_t activationMode, int64_t padSlotId, int64_t runMode, aclTensor* y);
