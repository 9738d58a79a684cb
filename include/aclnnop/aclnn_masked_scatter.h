#pragma once
#include "aclnn_util.h"

// Where mask is true, selfRef takes the next element of source, in row-major order.
ACLNN_PAIR(nn, aclnnInplaceMaskedScatter, aclTensor* selfRef, const aclTensor* mask, const aclTensor* source);
