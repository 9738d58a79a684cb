#pragma once
#include "aclnn_util.h"

// aclnnQuantMatmulDequant with its own weight for each of the groups of rows that end at groupList. Later rows get
// zeros.
ACLNN_PAIR(transformer, aclnnQuantGroupedMatmulDequant, const aclTensor* x, const aclTensor* weight,
           const aclTensor* weightScale, const aclTensor* groupList, const aclTensor* biasOptional,
           const aclTensor* xScaleOptional, const aclTensor* xOffsetOptional, const aclTensor* smoothScaleOptional,
           char* xQuantMode, bool transposeWeight, const aclTensor* out);
