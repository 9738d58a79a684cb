#pragma once
#include "aclnn_util.h"

// As aclnnWeightQuantBatchMatmulV2, for a weight that is labelled FRACTAL_NZ.
ACLNN_PAIR(nn, aclnnWeightQuantBatchMatmulNz, const aclTensor* x, const aclTensor* weight,
           const aclTensor* antiquantScale, const aclTensor* antiquantOffsetOptional,
           const aclTensor* quantScaleOptional, const aclTensor* quantOffsetOptional, const aclTensor* biasOptional,
           int antiquantGroupSize, const aclTensor* y);
