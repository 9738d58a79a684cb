#pragma once
#include "aclnn_util.h"

// One row of coordinates for each element that is not zero. out is contiguous, with room for every element, all of
// which may be written; phase two waits for the work and gives it the shape [count, rank].
ACLNN_PAIR(nn, aclnnNonzero, const aclTensor* self, aclTensor* out);
