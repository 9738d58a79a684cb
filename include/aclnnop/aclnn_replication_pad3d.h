#pragma once
#include "aclnn_util.h"

// Pads the last three axes with copies of the edge. `padding` holds pairs (before, after), the last axis first.
ACLNN_PAIR(math, aclnnReplicationPad3d, const aclTensor* self, const aclIntArray* padding, aclTensor* out);
