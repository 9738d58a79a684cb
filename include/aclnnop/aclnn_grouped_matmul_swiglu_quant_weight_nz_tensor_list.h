#pragma once
#include "aclnn_util.h"

// vLLM-Ascend's: aclnnGroupedMatmulSwigluQuantWeightNZOfVllm, with a weight and a scale for each expert.
ACLNN_PAIR(transformer, aclnnGroupedMatmulSwigluQuantWeightNzTensorList, const aclTensor* x,
           const aclTensorList* weight, const aclTensor* bias, const aclTensor* offset,
           const aclTensorList* weightScale, const aclTensor* xScale, const aclTensor* groupList, float limit,
           aclTensor* output, aclTensor* outputScale, aclTensor* outputOffset);
