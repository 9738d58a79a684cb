#pragma once
#include "aclnn_util.h"

// out = self + alpha * other, with broadcasting.
ACLNN_PAIR(math, aclnnAdd, const aclTensor* self, const aclTensor* other, const aclScalar* alpha, aclTensor* out);

// selfRef += alpha * other. selfRef is written although it is declared const.
ACLNN_PAIR(math, aclnnInplaceAdd, const aclTensor* selfRef, const aclTensor* other, const aclScalar* alpha);

// out = self + alpha * other, for a scalar other.
ACLNN_PAIR(math, aclnnAdds, const aclTensor* self, const aclScalar* other, const aclScalar* alpha, aclTensor* out);

// selfRef += alpha * other, for a scalar other. selfRef is written although it is declared const.
ACLNN_PAIR(math, aclnnInplaceAdds, const aclTensor* selfRef, const aclScalar* other, const aclScalar* alpha);
