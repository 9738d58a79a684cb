#pragma once
#include "aclnn_util.h"

// out = what is left of self after dividing by other. It has the sign of other. A floating scalar is rounded to the
// common type.
ACLNN_PAIR(math, aclnnRemainderScalarTensor, const aclScalar* self, const aclTensor* other, aclTensor* out);

// out = what is left of self after dividing by other. It has the sign of other. A floating scalar is rounded to the
// common type.
ACLNN_PAIR(math, aclnnRemainderTensorScalar, const aclTensor* self, const aclScalar* other, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceRemainderTensorScalar, aclTensor* selfRef, const aclScalar* other);
ACLNN_PAIR(math, aclnnRemainderTensorTensor, const aclTensor* self, const aclTensor* other, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceRemainderTensorTensor, aclTensor* selfRef, const aclTensor* other);
