#pragma once
#include "aclnn_util.h"

// out = the running product along dim of input, converted to dtype unless that is undefined.
ACLNN_PAIR(math, aclnnCumprod, const aclTensor* input, const aclScalar* dim, const aclDataType dtype, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceCumprod, aclTensor* input, const aclScalar* dim);
