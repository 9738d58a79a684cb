#pragma once
#include "aclnn_util.h"

// out = self + weight * (end - self), for a scalar weight. From a weight of 0.5 up it is computed from end. Beside F16
// or BF16 the weight stays F32.
ACLNN_PAIR(math, aclnnLerps, const aclTensor* self, const aclTensor* end, const aclScalar* weight, aclTensor* out);

// selfRef += weight * (end - selfRef), for a scalar weight.
ACLNN_PAIR(math, aclnnInplaceLerps, aclTensor* selfRef, const aclTensor* end, const aclScalar* weight);
