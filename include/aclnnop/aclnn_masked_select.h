#pragma once
#include "aclnn_util.h"

// The elements where mask is true, after broadcasting the two. out is contiguous, with room for every element, all of
// which may be written; phase two waits for the work and gives it the shape [count].
ACLNN_PAIR(math, aclnnMaskedSelect, const aclTensor* self, const aclTensor* mask, aclTensor* out);
