#pragma once
#include "aclnn_util.h"

// out = self + value * tensor1 * tensor2, with broadcasting. In F32 it is fma(tensor1 * tensor2, value, self). value is
// converted to the common type, but a floating one stays F32 beside a 16-bit self.
ACLNN_PAIR(math, aclnnAddcmul, const aclTensor* self, const aclTensor* tensor1, const aclTensor* tensor2,
           const aclScalar* value, aclTensor* out);

// selfRef += value * tensor1 * tensor2. selfRef is written although it is declared const.
ACLNN_PAIR(math, aclnnInplaceAddcmul, const aclTensor* selfRef, const aclTensor* tensor1, const aclTensor* tensor2,
           const aclScalar* value);
