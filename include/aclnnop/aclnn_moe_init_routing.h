#pragma once
#include "aclnn_util.h"

// Sorts rowIdx by expertIdx. If r comes at place i, then expandedRowIdxOut[r] = i and expandedXOut[i] = x[r % T], for
// the first min(activeNum, T) * K places. expandedExpertIdxOut is the sorted experts.
ACLNN_PAIR(transformer, aclnnMoeInitRouting, const aclTensor* x, const aclTensor* rowIdx, const aclTensor* expertIdx,
           int64_t activeNum, const aclTensor* expandedXOut, const aclTensor* expandedRowIdxOut,
           const aclTensor* expandedExpertIdxOut);
