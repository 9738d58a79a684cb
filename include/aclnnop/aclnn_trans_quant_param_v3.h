#pragma once
#include "aclnn_util.h"

// As TransQuantParamV2. With roundMode 1, the scale is rounded to nearest even in place of being cut short.
ACLNN_PAIR(nn, aclnnTransQuantParamV3, const aclTensor* scale, const aclTensor* offset, int64_t roundMode,
           const aclTensor* out);
