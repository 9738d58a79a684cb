#pragma once
#include "aclnn_util.h"

// Zeroes each matrix below the diagonal that begins `diagonal` columns right of the main one.
ACLNN_PAIR(math, aclnnTriu, const aclTensor* self, int64_t diagonal, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceTriu, aclTensor* selfRef, int64_t diagonal);
