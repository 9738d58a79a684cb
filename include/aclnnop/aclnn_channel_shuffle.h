#pragma once
#include "aclnn_util.h"

// Deals the channels of axis 1, taken as `groups` groups, out in turn.
ACLNN_PAIR(math, aclnnChannelShuffle, const aclTensor* self, int64_t groups, aclTensor* out);
