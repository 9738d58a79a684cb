#pragma once
#include "aclnn_util.h"

// As aclnnGroupedMatmulSwigluQuant, for a weight that is labelled FRACTAL_NZ.
ACLNN_PAIR(transformer, aclnnGroupedMatmulSwigluQuantWeightNZ, const aclTensor* x, const aclTensor* weight,
           const aclTensor* bias, const aclTensor* offset, const aclTensor* weightScale, const aclTensor* xScale,
           const aclTensor* groupList, aclTensor* output, aclTensor* outputScale, aclTensor* outputOffset);
