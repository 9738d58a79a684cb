#pragma once
#include "aclnn_util.h"

// Pads the last axis with copies of the edge. `padding` holds pairs (before, after), the last axis first.
ACLNN_PAIR(math, aclnnReplicationPad1d, const aclTensor* self, const aclIntArray* padding, aclTensor* out);
