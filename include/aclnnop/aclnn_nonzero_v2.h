#pragma once
#include "aclnn_util.h"

// One column of coordinates for each element that is not zero. out is contiguous, with room for every element, all of
// which may be written; phase two waits for the work and gives it the shape [rank, count].
ACLNN_PAIR(nn, aclnnNonzeroV2, const aclTensor* self, aclTensor* out);
