#pragma once
#include "aclnn_util.h"

// out = min(max(self, clipValueMin), clipValueMax). One of the limits may be null. If they cross, the upper one wins.
ACLNN_PAIR(math, aclnnClamp, const aclTensor* self, const aclScalar* clipValueMin, const aclScalar* clipValueMax,
           aclTensor* out);

// out = min(self, clipValueMax).
ACLNN_PAIR(math, aclnnClampMax, const aclTensor* self, const aclScalar* clipValueMax, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceClampMax, const aclTensor* selfRef, const aclScalar* clipValueMax);

// out = the lesser of self and max.
ACLNN_PAIR(math, aclnnClampMaxTensor, const aclTensor* self, const aclTensor* max, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceClampMaxTensor, aclTensor* selfRef, const aclTensor* max);

// out = max(self, clipValueMin).
ACLNN_PAIR(math, aclnnClampMin, const aclTensor* self, const aclScalar* clipValueMin, aclTensor* out);
ACLNN_PAIR(math, aclnnClampMinTensor, const aclTensor* self, const aclTensor* clipValueMin, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceClampMinTensor, aclTensor* selfRef, const aclTensor* clipValueMin);

// out = min(max(self, clipValueMin), clipValueMax). One of the limits may be null. If they cross, the upper one wins.
ACLNN_PAIR(math, aclnnClampTensor, const aclTensor* self, const aclTensor* clipValueMin, const aclTensor* clipValueMax,
           aclTensor* out);
