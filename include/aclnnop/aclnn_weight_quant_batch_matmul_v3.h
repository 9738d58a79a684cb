#pragma once
#include "aclnn_util.h"

// The same. innerPrecise changes nothing.
ACLNN_PAIR(nn, aclnnWeightQuantBatchMatmulV3, const aclTensor* x, const aclTensor* weight,
           const aclTensor* antiquantScale, const aclTensor* antiquantOffsetOptional,
           const aclTensor* quantScaleOptional, const aclTensor* quantOffsetOptional, const aclTensor* biasOptional,
           int antiquantGroupSize, int innerPrecise, const aclTensor* y);
