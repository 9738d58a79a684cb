#pragma once
#include "aclnn_util.h"

// out = (self <= other), as 1 or 0, for a scalar other. Except on a 950, a U16, U32 or U64 self meets an F64 scalar in
// F32.
ACLNN_PAIR(math, aclnnLeScalar, const aclTensor* self, const aclScalar* other, aclTensor* out);

// selfRef = (selfRef <= other), as 1 or 0, for a scalar other.
ACLNN_PAIR(math, aclnnInplaceLeScalar, aclTensor* selfRef, const aclScalar* other);
