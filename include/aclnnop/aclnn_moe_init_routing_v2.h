#pragma once
#include "aclnn_util.h"

// Copies each token to a row for each of its choices, in the order of their experts. expandedRowIdxOut[t * K + j] is
// the row of that choice. Under dropPadMode 0 a positive activeNum limits the rows, and the flag asks for each expert's
// running total (1) or count (2). Under 1, expandedXOut is [expertNum, expertCapacity, H], later choices are dropped,
// and the other flag asks for the counts before that.
ACLNN_PAIR(transformer, aclnnMoeInitRoutingV2, const aclTensor* x, const aclTensor* expertIdx,
           int64_t activeNumOptional, int64_t expertCapacityOptional, int64_t expertNumOptional,
           int64_t dropPadModeOptional, int64_t expertTokensCountOrCumsumFlagOptional,
           bool expertTokensBeforeCapacityFlagOptional, const aclTensor* expandedXOut,
           const aclTensor* expandedRowIdxOut, const aclTensor* expertTokensCountOrCumsumOutOptional,
           const aclTensor* expertTokensBeforeCapacityOutOptional);
