#pragma once
#include "aclnn_util.h"

// out = min(max(self, clipValueMin), clipValueMax). One of the limits may be null. If they cross, the upper one wins.
ACLNN_PAIR(math, aclnnHardtanh, const aclTensor* self, const aclScalar* clipValueMin, const aclScalar* clipValueMax,
           aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceHardtanh, aclTensor* selfRef, const aclScalar* clipValueMin,
           const aclScalar* clipValueMax);
