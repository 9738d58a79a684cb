#pragma once
#include "aclnn_util.h"

// (the INT8 codes of x * smoothScale / s, times weight, + bias) * weightScale * s. The scale s is xScale or else the
// peak / 127, for each row or with "pertensor" for all.
ACLNN_PAIR(nn, aclnnQuantMatmulDequant, const aclTensor* x, const aclTensor* weight, const aclTensor* weightScale,
           const aclTensor* biasOptional, const aclTensor* xScaleOptional, const aclTensor* xOffsetOptional,
           const aclTensor* smoothScaleOptional, char* xQuantMode, bool transposeWeight, const aclTensor* out);
