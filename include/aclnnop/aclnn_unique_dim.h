#pragma once
#include "aclnn_util.h"

// The distinct slices along dim, in rising order, and their counts. Phase two sets the shapes of both.
ACLNN_PAIR(nn, aclnnUniqueDim, const aclTensor* self, bool sorted, bool returnInverse, int64_t dim, aclTensor* valueOut,
           aclTensor* inverseOut, aclTensor* countsOut);
