#pragma once
#include "aclnn_util.h"

// out = self, converted to dtype, which must be the dtype of out.
ACLNN_PAIR(math, aclnnCast, const aclTensor* self, aclDataType dtype, aclTensor* out);
