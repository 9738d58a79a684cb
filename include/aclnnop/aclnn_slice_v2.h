#pragma once
#include "aclnn_util.h"

// self[starts[i]:ends[i]:steps[i]] along each axis axes[i], as in Python. The steps are positive.
ACLNN_PAIR(math, aclnnSliceV2, const aclTensor* self, const aclIntArray* starts, const aclIntArray* ends,
           const aclIntArray* axes, const aclIntArray* steps, aclTensor* out);
