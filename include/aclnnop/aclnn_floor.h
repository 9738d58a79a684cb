#pragma once
#include "aclnn_util.h"

// out = self rounded down.
ACLNN_PAIR(math, aclnnFloor, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceFloor, aclTensor* selfRef);
