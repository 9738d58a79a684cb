#pragma once
#include "aclnn_util.h"

// y = x1 x2 + bias, and then what fusedOpType names: add or mul with x3, relu, gelu_erf or gelu_tanh. With 16cast32, y
// is FLOAT. With empty text nothing follows. The result is rounded once.
ACLNN_PAIR(nn, aclnnFusedMatmul, const aclTensor* x1, const aclTensor* x2, const aclTensor* bias, const aclTensor* x3,
           const char* fusedOpType, int8_t cubeMathType, const aclTensor* y);
