#pragma once
#include "aclnn_util.h"

// Axis i of out is axis dims[i] of self.
ACLNN_PAIR(math, aclnnPermute, const aclTensor* self, const aclIntArray* dims, aclTensor* out);
