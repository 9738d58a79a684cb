#pragma once
#include "aclnn_util.h"

// Reverses the order along each of dims.
ACLNN_PAIR(nn, aclnnFlip, const aclTensor* self, const aclIntArray* dims, aclTensor* out);
