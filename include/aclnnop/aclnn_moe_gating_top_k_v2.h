#pragma once
#include "aclnn_util.h"

// As aclnnMoeGatingTopK, but given inputIds and the table tid2eid, the experts of token t are tid2eid[inputIds[t]].
ACLNN_PAIR(transformer, aclnnMoeGatingTopKV2, const aclTensor* x, const aclTensor* biasOptional,
           const aclTensor* inputIdsOptional, const aclTensor* tid2eidOptional, int64_t k, int64_t kGroup,
           int64_t groupCount, int64_t groupSelectMode, int64_t renorm, int64_t normType, bool outFlag,
           double routedScalingFactor, double eps, const aclTensor* yOut, const aclTensor* expertIdxOut,
           const aclTensor* normOut);
