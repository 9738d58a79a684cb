#pragma once
#include "aclnn_util.h"

// Cuts self along dim into parts of extent splitSections; the last may be shorter.
ACLNN_PAIR(math, aclnnSplitTensor, const aclTensor* self, uint64_t splitSections, int64_t dim, aclTensorList* out);
