#pragma once
#include "aclnn_util.h"

// out = what is left of self after dividing by other. It has the sign of self. A floating scalar is rounded to the
// common type.
ACLNN_PAIR(math, aclnnFmodScalar, const aclTensor* self, const aclScalar* other, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceFmodScalar, aclTensor* selfRef, const aclScalar* other);
