#pragma once
#include "aclnn_util.h"

// out = the places that sort self along dim, stably.
ACLNN_PAIR(math, aclnnArgsort, const aclTensor* self, int64_t dim, bool descending, aclTensor* out);
