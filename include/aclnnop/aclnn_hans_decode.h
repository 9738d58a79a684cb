#pragma once
#include "aclnn_util.h"

// out = the input of aclnnHansEncode, bit for bit.
ACLNN_PAIR(math, aclnnHansDecode, const aclTensor* mantissa, const aclTensor* fixed, const aclTensor* var,
           const aclTensor* pdf, bool reshuff, aclTensor* out);
