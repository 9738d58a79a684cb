#pragma once
#include "aclnn_util.h"

// out = self + value * tensor1 / tensor2, with broadcasting. out is written although it is declared const. It rounds as
// aclnnAddcmul does. An I64 quotient is truncated.
ACLNN_PAIR(math, aclnnAddcdiv, const aclTensor* self, const aclTensor* tensor1, const aclTensor* tensor2,
           const aclScalar* value, const aclTensor* out);

// selfRef += value * tensor1 / tensor2. selfRef is written although it is declared const.
ACLNN_PAIR(math, aclnnInplaceAddcdiv, const aclTensor* selfRef, const aclTensor* tensor1, const aclTensor* tensor2,
           const aclScalar* value);
