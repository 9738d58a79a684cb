#pragma once
#include "aclnn_util.h"

// Zeroes each matrix above the diagonal that begins `diagonal` columns right of the main one.
ACLNN_PAIR(math, aclnnTril, const aclTensor* self, int64_t diagonal, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceTril, const aclTensor* selfRef, int64_t diagonal);
