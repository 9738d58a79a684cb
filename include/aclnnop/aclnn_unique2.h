#pragma once
#include "aclnn_util.h"

// The distinct elements of self, in rising order, and their counts. Phase two sets the shapes of both.
ACLNN_PAIR(nn, aclnnUnique2, const aclTensor* self, bool sorted, bool returnInverse, bool returnCounts,
           aclTensor* valueOut, aclTensor* inverseOut, aclTensor* countsOut);
