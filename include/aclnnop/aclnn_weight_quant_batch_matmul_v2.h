#pragma once
#include "aclnn_util.h"

// y = x ((weight + antiquantOffset) * antiquantScale) + bias, for INT8 or INT4 weights.
ACLNN_PAIR(nn, aclnnWeightQuantBatchMatmulV2, const aclTensor* x, const aclTensor* weight,
           const aclTensor* antiquantScale, const aclTensor* antiquantOffsetOptional,
           const aclTensor* quantScaleOptional, const aclTensor* quantOffsetOptional, const aclTensor* biasOptional,
           int antiquantGroupSize, const aclTensor* y);
