#pragma once
#include "aclnn_util.h"

// As aclnnQuantGroupedMatmulDequant, for a weight that is labelled FRACTAL_NZ.
ACLNN_PAIR(transformer, aclnnQuantGroupedMatmulDequantWeightNZ, const aclTensor* x, const aclTensor* weight,
           const aclTensor* weightScale, const aclTensor* groupList, const aclTensor* biasOptional,
           const aclTensor* xScaleOptional, const aclTensor* xOffsetOptional, const aclTensor* smoothScaleOptional,
           char* xQuantMode, bool transposeWeight, const aclTensor* out);
