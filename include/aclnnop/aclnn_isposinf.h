#pragma once
#include "aclnn_util.h"

// out = whether self is plus infinity.
ACLNN_PAIR(math, aclnnIsPosInf, const aclTensor* self, aclTensor* out);
