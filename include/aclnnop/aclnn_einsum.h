#pragma once
#include "aclnn_util.h"

// The product of two tensors, for the equations "abcd,abced->abce" and "a,b->ab".
ACLNN_PAIR(nn, aclnnEinsum, const aclTensorList* tensors, const char* equation, aclTensor* output);
