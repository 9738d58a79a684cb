#pragma once
#include "aclnn_util.h"

// Of a vector, the square matrix with it on a diagonal; of a matrix, that diagonal. A positive one lies above the main.
ACLNN_PAIR(math, aclnnDiag, const aclTensor* self, int64_t diagonal, aclTensor* out);
