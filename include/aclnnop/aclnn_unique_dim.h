#pragma once
#include "aclnn_util.h"

// The distinct slices along dim, and their counts. They are in rising order, whatever `sorted` says.
ACLNN_PAIR(nn, aclnnUniqueDim, const aclTensor* self, bool sorted, bool returnInverse, int64_t dim, aclTensor* valueOut,
           aclTensor* inverseOut, aclTensor* countsOut);
