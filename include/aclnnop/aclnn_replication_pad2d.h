#pragma once
#include "aclnn_util.h"

// Pads the last two axes with copies of the edge. `padding` holds pairs (before, after), the last axis first.
ACLNN_PAIR(math, aclnnReplicationPad2d, const aclTensor* self, const aclIntArray* padding, aclTensor* out);
