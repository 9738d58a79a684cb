#pragma once
#include "aclnn_util.h"

// out = what is left of self after dividing by other. It has the sign of self.
ACLNN_PAIR(math, aclnnFmodTensor, const aclTensor* self, const aclTensor* other, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceFmodTensor, aclTensor* selfRef, const aclTensor* other);
