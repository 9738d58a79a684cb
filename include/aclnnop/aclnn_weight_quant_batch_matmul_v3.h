#pragma once
#include "aclnn_util.h"

// As WeightQuantBatchMatmulV2. innerPrecise 1 allows a less exact result, and gets the same one.
ACLNN_PAIR(nn, aclnnWeightQuantBatchMatmulV3, const aclTensor* x, const aclTensor* weight,
           const aclTensor* antiquantScale, const aclTensor* antiquantOffsetOptional,
           const aclTensor* quantScaleOptional, const aclTensor* quantOffsetOptional, const aclTensor* biasOptional,
           int antiquantGroupSize, int innerPrecise, const aclTensor* y);
