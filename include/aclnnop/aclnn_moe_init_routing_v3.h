#pragma once
#include "aclnn_util.h"

// As aclnnMoeInitRoutingV2, for the experts from activeExpertRange[0] to before activeExpertRange[1]; other choices are
// dropped. With rowIdxType 1, expandedRowIdxOut gives the choice of each row instead. The flag asks for running totals
// (expertTokensNumType 0), counts (1), or the pairs of expert and count that are not empty (2). quantMode -1 moves each
// token's scale with it, and 0 and 1 are as in aclnnMoeInitRoutingQuantV2. The other modes give HIFLOAT8 (6 to 8), INT4
// (13), or small floats with a scale for each block of columns.
ACLNN_PAIR(transformer, aclnnMoeInitRoutingV3, const aclTensor* x, const aclTensor* expertIdx,
           const aclTensor* scaleOptional, const aclTensor* offsetOptional, int64_t activeNum, int64_t expertCapacity,
           int64_t expertNum, int64_t dropPadMode, int64_t expertTokensNumType, bool expertTokensNumFlag,
           int64_t quantMode, const aclIntArray* activeExpertRangeOptional, int64_t rowIdxType,
           const aclTensor* expandedXOut, const aclTensor* expandedRowIdxOut,
           const aclTensor* expertTokensCountOrCumsumOut, const aclTensor* expandedScaleOut);
