#pragma once
#include "aclnn_util.h"

// The elements where mask is true, after broadcasting the two. out needs room for every element; phase two waits
// for the work and gives it the shape [count].
ACLNN_PAIR(math, aclnnMaskedSelect, const aclTensor* self, const aclTensor* mask, aclTensor* out);
