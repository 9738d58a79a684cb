#pragma once
#include "aclnn_util.h"

// out[t] = x1[t] + x2[t] + the sum over j of scales[t, j] * (a row of expandedX + bias[expertIdx[t, j]]). The row is
// expandedRowIdx[j * T + t] under dropPadMode 0 and 1, and expandedRowIdx[t * K + j] under 2 and 3. Under 1 and 3,
// expandedX is [E, capacity, H]. Without scales, K is 1.
ACLNN_PAIR(transformer, aclnnMoeFinalizeRoutingV2, const aclTensor* expandedX, const aclTensor* expandedRowIdx,
           const aclTensor* x1Optional, const aclTensor* x2Optional, const aclTensor* biasOptional,
           const aclTensor* scalesOptional, const aclTensor* expertIdxOptional, int64_t dropPadMode,
           const aclTensor* out);
