#pragma once
#include "aclnn_util.h"

// vLLM-Ascend's: a draft model's inputs. Each request gives its tokens up to queryEndLoc, less the first if
// shiftInputIds. Then come numPaddingSlotsPerRequest new ones, whose places newTokenIndicesOut lists: its next token,
// and masked ones of parallelDraftingTokenId. Then comes paddingTokenId, at position 0, for each rejected token. With
// shiftInputIds, hiddenStateMappingOut is the new place of each old one. All else is 0.
ACLNN_PAIR(transformer, aclnnCopyAndExpandEagleInputs, const aclTensor* targetTokenIds,
           const aclTensor* targetPositions, const aclTensor* nextTokenIds, const aclTensor* queryStartLoc,
           const aclTensor* queryEndLoc, int64_t paddingTokenId, int64_t parallelDraftingTokenId,
           int64_t numPaddingSlotsPerRequest, bool shiftInputIds, int64_t totalInputTokens, aclTensor* inputIdsOut,
           aclTensor* positionsOut, aclTensor* isRejectedOut, aclTensor* isMaskedOut, aclTensor* newTokenIndicesOut,
           aclTensor* hiddenStateMappingOut);
