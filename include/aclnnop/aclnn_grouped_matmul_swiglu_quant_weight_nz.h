#pragma once
#include "aclnn_util.h"

// As aclnnGroupedMatmulSwigluQuant, for a weight that is labelled FRACTAL_NZ.
ACLNN_PAIR(transformer, aclnnGroupedMatmulSwigluQuantWeightNZ, const aclTensor* x, const aclTensor* weight,
           const aclTensor* bias, const aclTensor* offset, const aclTensor* weightScale, const aclTensor* xScale,
           const aclTensor* groupList, aclTensor* output, aclTensor* outputScale, aclTensor* outputOffset);

// vLLM-Ascend's form of aclnnGroupedMatmulSwigluQuantWeightNZ. Unless limit is 0, the half that is activated is at most
// limit, and the other from -limit to limit.
ACLNN_PAIR(transformer, aclnnGroupedMatmulSwigluQuantWeightNZOfVllm, const aclTensor* x, const aclTensor* weight,
           const aclTensor* bias, const aclTensor* offset, const aclTensor* weightScale, const aclTensor* xScale,
           const aclTensor* groupList, double limit, aclTensor* output, aclTensor* outputScale,
           aclTensor* outputOffset);
