#pragma once
#include "aclnn_util.h"

// result = -1, 0 or 1; for a complex self, self / |self|. NaN gives 0.
ACLNN_PAIR(math, aclnnSign, const aclTensor* self, aclTensor* result);
