#pragma once
#include "aclnn_util.h"

// Writes each token of x [1, B, H] to the window of the rank of each of its experts, and then flags every FFN rank,
// whatever syncFlag says. A row of expertRankTable is a count and then pairs of a rank and its own id for the expert,
// among which sessionId chooses. Shared experts come last, there and in scales. quantMode 2 sends I8 and an F32 scale.
// A masked token is flagged as answered in the caller's own window.
ACLNN_PAIR(transformer, aclnnAttentionToFFN, const aclTensor* x, const aclTensor* sessionId,
           const aclTensor* microBatchId, const aclTensor* layerId, const aclTensor* expertIds,
           const aclTensor* expertRankTable, const aclTensor* scalesOptional, const aclTensor* activeMaskOptional,
           const char* group, int64_t worldSize, const aclIntArray* ffnTokenInfoTableShape,
           const aclIntArray* ffnTokenDataShape, const aclIntArray* attnTokenInfoTableShape, int64_t moeExpertNum,
           int64_t quantMode, int64_t syncFlag, int64_t ffnStartRankId);
