#pragma once
#include "aclnn_util.h"

// out = self + value * tensor1 * tensor2, with broadcasting.
ACLNN_PAIR(math, aclnnAddcmul, const aclTensor* self, const aclTensor* tensor1, const aclTensor* tensor2,
           const aclScalar* value, aclTensor* out);

// selfRef += value * tensor1 * tensor2. selfRef is written although it is declared const.
ACLNN_PAIR(math, aclnnInplaceAddcmul, const aclTensor* selfRef, const aclTensor* tensor1, const aclTensor* tensor2,
           const aclScalar* value);
