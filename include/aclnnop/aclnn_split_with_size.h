#pragma once
#include "aclnn_util.h"

// Cuts self along dim into parts of the given extents.
ACLNN_PAIR(math, aclnnSplitWithSize, const aclTensor* self, const aclIntArray* splitSize, int64_t dim,
           aclTensorList* out);
