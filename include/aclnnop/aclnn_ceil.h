#pragma once
#include "aclnn_util.h"

// out = self rounded up.
ACLNN_PAIR(math, aclnnCeil, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceCeil, aclTensor* selfRef);
