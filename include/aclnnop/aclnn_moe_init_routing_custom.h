#pragma once
#include "aclnn_util.h"

// The name that vLLM-Ascend gives aclnnMoeInitRoutingV3.
ACLNN_PAIR(transformer, aclnnMoeInitRoutingCustom, const aclTensor* x, const aclTensor* expertIdx,
           const aclTensor* scaleOptional, const aclTensor* offsetOptional, int64_t activeNum, int64_t expertCapacity,
           int64_t expertNum, int64_t dropPadMode, int64_t expertTokensNumType, bool expertTokensNumFlag,
           int64_t quantMode, const aclIntArray* activeExpertRangeOptional, int64_t rowIdxType,
           const aclTensor* expandedXOut, const aclTensor* expandedRowIdxOut,
           const aclTensor* expertTokensCountOrCumsumOut, const aclTensor* expandedScaleOut);
