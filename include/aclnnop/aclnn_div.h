#pragma once
#include "aclnn_util.h"

// out = self / other, with broadcasting. Integers are divided as floats.
ACLNN_PAIR(math, aclnnDiv, const aclTensor* self, const aclTensor* other, aclTensor* out);

// selfRef /= other.
ACLNN_PAIR(math, aclnnInplaceDiv, aclTensor* selfRef, const aclTensor* other);

// out = self / other, for a scalar other.
ACLNN_PAIR(math, aclnnDivs, const aclTensor* self, const aclScalar* other, aclTensor* out);

// selfRef /= other, for a scalar other.
ACLNN_PAIR(math, aclnnInplaceDivs, aclTensor* selfRef, const aclScalar* other);
