#pragma once
#include "aclnn_util.h"

// As aclnnMoeInitRoutingV2, with rows of I8. quantMode 0 gives round(x * scale + offset). quantMode 1 multiplies by any
// scale, [1, H] or [expertNum, H], and divides each row by its greatest magnitude / 127, which goes to
// dynamicQuantScaleOut.
ACLNN_PAIR(transformer, aclnnMoeInitRoutingQuantV2, const aclTensor* x, const aclTensor* expertIdx,
           const aclTensor* scaleOptional, const aclTensor* offsetOptional, int64_t activeNum, int64_t expertCapacity,
           int64_t expertNum, int64_t dropPadMode, int64_t expertTokensCountOrCumsumFlag,
           bool expertTokensBeforeCapacityFlag, int64_t quantMode, const aclTensor* expandedXOut,
           const aclTensor* expandedRowIdxOut, const aclTensor* expertTokensCountOrCumsumOutOptional,
           const aclTensor* expertTokensBeforeCapacityOutOptional, const aclTensor* dynamicQuantScaleOutOptional);
