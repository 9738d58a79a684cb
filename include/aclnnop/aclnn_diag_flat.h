#pragma once
#include "aclnn_util.h"

// The square matrix with the elements of self on a diagonal. A positive one lies above the main.
ACLNN_PAIR(math, aclnnDiagFlat, const aclTensor* self, int64_t diagonal, aclTensor* out);
